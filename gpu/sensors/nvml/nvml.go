// Package nvml is the raw binding of NVIDIA's management library: only the calls in use.
package nvml

import (
	"runtime"

	"vkperf/gpu/native"
)

// A Device is a GPU's handle.
type Device uintptr

// Constants, named as in the header without NVML_ or nvml.
const (
	TEMPERATURE_GPU = 0
	CLOCK_SM        = 1
	CLOCK_MEM       = 2

	ClocksThrottleReasonSwPowerCap           = 0x04
	ClocksThrottleReasonHwSlowdown           = 0x08
	ClocksThrottleReasonSwThermalSlowdown    = 0x20
	ClocksThrottleReasonHwThermalSlowdown    = 0x40
	ClocksThrottleReasonHwPowerBrakeSlowdown = 0x80
)

// API holds the calls.
type API struct {
	Init                                  func() error                               `nvml:"nvmlInit_v2"`
	DeviceGetHandleByPciBusId             func(address string, device *Device) error `nvml:"nvmlDeviceGetHandleByPciBusId_v2"`
	DeviceGetTemperature                  func(device Device, sensor uint32, celsius *uint32) error
	DeviceGetClockInfo                    func(device Device, clock uint32, mhz *uint32) error
	DeviceGetCurrentClocksThrottleReasons func(device Device, reasons *uint64) error
}

// Load opens and starts the library.
func Load() (*API, error) {
	library, err := native.Open(map[string][]string{"linux": {"libnvidia-ml.so.1"}, "windows": {"nvml.dll"}}[runtime.GOOS]...)
	if err != nil {
		return nil, err
	}
	api := new(API)
	if err := native.Bind(native.Binder{Prefix: "nvml", Lookup: library.Lookup}, api); err != nil {
		return nil, err
	}
	return api, api.Init()
}
