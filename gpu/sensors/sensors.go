// Package sensors reads temperatures, clocks and throttling, where the system gives them.
package sensors

import (
	"cmp"
	"io/fs"
	"os"
	"strconv"
	"strings"

	"vkperf/gpu"
	"vkperf/gpu/sensors/nvml"
)

// A Reading has zeros for what is unknown.
type Reading struct {
	TemperatureC, ClockMHz, MemoryClockMHz float64
	Throttled                              string // the cause
}

// A Reader reads GPUs. Its zero value is ready.
type Reader struct {
	nvidia *nvml.API
}

var system = sysfs{os.DirFS("/sys")}

// CPU reads the processor.
func CPU() Reading { return system.cpu() }

// GPU reads a device.
func (r *Reader) GPU(device gpu.Info) Reading {
	if strings.HasPrefix(device.Vendor, "NVIDIA") && device.PCIAddress != "" {
		if reading, err := r.fromNVML(device.PCIAddress); err == nil {
			return reading
		}
	}
	return system.gpu(device)
}

func (r *Reader) fromNVML(address string) (reading Reading, err error) {
	if r.nvidia == nil {
		r.nvidia, err = nvml.Load()
		if err != nil {
			return reading, err
		}
	}
	var device nvml.Device
	if err := r.nvidia.DeviceGetHandleByPciBusId(address, &device); err != nil {
		return reading, err
	}
	read := func(get func(nvml.Device, uint32, *uint32) error, which uint32) float64 {
		var value uint32
		if get(device, which, &value) != nil { // not every card has every sensor
			return 0
		}
		return float64(value)
	}
	reading = Reading{
		TemperatureC:   read(r.nvidia.DeviceGetTemperature, nvml.TEMPERATURE_GPU),
		ClockMHz:       read(r.nvidia.DeviceGetClockInfo, nvml.CLOCK_SM),
		MemoryClockMHz: read(r.nvidia.DeviceGetClockInfo, nvml.CLOCK_MEM),
	}
	var reasons uint64
	if r.nvidia.DeviceGetCurrentClocksThrottleReasons(device, &reasons) == nil {
		reading.Throttled = cause(reasons, nvml.ClocksThrottleReasonSwThermalSlowdown|nvml.ClocksThrottleReasonHwThermalSlowdown,
			nvml.ClocksThrottleReasonSwPowerCap|nvml.ClocksThrottleReasonHwSlowdown|nvml.ClocksThrottleReasonHwPowerBrakeSlowdown)
	}
	return reading, nil
}

func cause(reasons, heat, power uint64) string {
	switch {
	case reasons&heat != 0:
		return "heat"
	case reasons&power != 0:
		return "power"
	}
	return ""
}

// sysfs is Linux's /sys.
type sysfs struct{ fs.FS }

// texts maps the files that match a pattern to their contents, in the order of their names.
func (s sysfs) texts(pattern string) (paths, texts []string) {
	matches, _ := fs.Glob(s, pattern) // the patterns are well formed
	for _, path := range matches {
		if text, err := fs.ReadFile(s, path); err == nil {
			paths, texts = append(paths, path), append(texts, strings.TrimSpace(string(text)))
		}
	}
	return paths, texts
}

// number reads the first file that matches, and divides by scale.
func (s sysfs) number(pattern string, scale float64) float64 {
	_, texts := s.texts(pattern)
	value, _ := strconv.ParseFloat(cmp.Or(texts...), 64) // 0 is unknown
	return value / scale
}

func (s sysfs) cpu() Reading {
	reading := Reading{ClockMHz: s.number("devices/system/cpu/cpu0/cpufreq/scaling_cur_freq", 1e3)}
	paths, names := s.texts("class/hwmon/hwmon*/name")
	for i, name := range names {
		if name == "coretemp" || name == "k10temp" || strings.HasSuffix(name, "_thermal") {
			reading.TemperatureC = cmp.Or(reading.TemperatureC, s.number(strings.TrimSuffix(paths[i], "name")+"temp1_input", 1e3))
		}
	}
	// A Raspberry Pi's firmware: bit 0 is low voltage, and bits 1 to 3 are limits that heat brings on.
	_, flags := s.texts("devices/platform/soc*/*firmware/get_throttled")
	if reasons, err := strconv.ParseUint(cmp.Or(flags...), 16, 64); err == nil {
		reading.Throttled = cmp.Or(cause(reasons, 0, 0b1), cause(reasons, 0b1110, 0))
	}
	return reading
}

func (s sysfs) gpu(device gpu.Info) (reading Reading) {
	if folder := "bus/pci/devices/" + device.PCIAddress; device.PCIAddress != "" {
		reading = Reading{
			TemperatureC:   s.number(folder+"/hwmon/hwmon*/temp1_input", 1e3),
			ClockMHz:       cmp.Or(s.number(folder+"/hwmon/hwmon*/freq1_input", 1e6), s.number(folder+"/drm/card*/gt_act_freq_mhz", 1)),
			MemoryClockMHz: s.number(folder+"/hwmon/hwmon*/freq2_input", 1e6),
		}
	}
	if device.Type != gpu.Discrete { // it shares the processor's chip
		chip := s.cpu()
		reading.TemperatureC, reading.Throttled = cmp.Or(reading.TemperatureC, chip.TemperatureC), chip.Throttled
	}
	return reading
}
