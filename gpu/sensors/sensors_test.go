package sensors

import (
	"testing"
	"testing/fstest"

	"vkperf/gpu"
)

func fakeSysfs(files map[string]string) sysfs {
	tree := fstest.MapFS{}
	for path, text := range files {
		tree[path] = &fstest.MapFile{Data: []byte(text + "\n")}
	}
	return sysfs{tree}
}

func TestRaspberryPi(t *testing.T) {
	for flags, cause := range map[string]string{"0": "", "e0000": "", "e0008": "heat", "50005": "power"} {
		board := fakeSysfs(map[string]string{
			"class/hwmon/hwmon0/name": "nvme", "class/hwmon/hwmon0/temp1_input": "30000",
			"class/hwmon/hwmon1/name": "cpu_thermal", "class/hwmon/hwmon1/temp1_input": "82150",
			"devices/system/cpu/cpu0/cpufreq/scaling_cur_freq": "2400000",
			"devices/platform/soc/soc:firmware/get_throttled":  flags,
		})
		if got, want := board.cpu(), (Reading{TemperatureC: 82.15, ClockMHz: 2400, Throttled: cause}); got != want {
			t.Errorf("flags %s: the CPU reads %+v, want %+v", flags, got, want)
		}
		if got, want := board.gpu(gpu.Info{Type: gpu.Integrated}), (Reading{TemperatureC: 82.15, Throttled: cause}); got != want {
			t.Errorf("flags %s: the GPU reads %+v, want %+v", flags, got, want)
		}
	}
}

func TestDiscreteCardHasOnlyItsOwnSensors(t *testing.T) {
	const card = "bus/pci/devices/0000:03:00.0/hwmon/hwmon4/"
	machine := fakeSysfs(map[string]string{
		"class/hwmon/hwmon0/name": "k10temp", "class/hwmon/hwmon0/temp1_input": "40000",
		card + "temp1_input": "61000", card + "freq1_input": "2100000000", card + "freq2_input": "1000000000",
	})
	for address, want := range map[string]Reading{"0000:03:00.0": {61, 2100, 1000, ""}, "0000:04:00.0": {}} {
		if got := machine.gpu(gpu.Info{Type: gpu.Discrete, PCIAddress: address}); got != want {
			t.Errorf("%s reads %+v, want %+v", address, got, want)
		}
	}
}
