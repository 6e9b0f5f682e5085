package collect

import (
	"slices"
	"strings"
	"testing"

	"vkperf/collect/sample"
	"vkperf/gpu"
)

func TestChoosingDevices(t *testing.T) {
	inventory := Inventory{
		Devices: []gpu.Info{
			{API: gpu.Vulkan, Name: "RTX 4090", Type: gpu.Discrete}, {API: gpu.Vulkan, Name: "llvmpipe", Type: gpu.Software},
			{API: gpu.OpenCL, Name: "pthread", Type: gpu.Software}, {API: sample.BackendCPU, Name: "EPYC"},
		},
		Missing: []Missing{{gpu.CUDA, "install it"}},
	}
	for _, c := range []struct{ backends, picks, want string }{
		{"", "", "RTX 4090,EPYC"},
		{"vulkan opencl", "", "RTX 4090,pthread,EPYC"},
		{"", "LLVM", "llvmpipe,EPYC"},
		{"", "2 4090", "RTX 4090,pthread,EPYC"},
		{"cpu", "", "EPYC"},
		{"opencl", "0", `no device matches "0"`},
		{"cuda", "", "cuda: install it"},
	} {
		var names []string
		chosen, err := inventory.choose(strings.Fields(c.backends), strings.Fields(c.picks))
		for _, d := range chosen {
			names = append(names, d.Name)
		}
		if got := strings.Join(names, ","); err == nil && got != c.want || err != nil && !strings.HasPrefix(err.Error(), c.want) {
			t.Errorf("--backend %q --device %q: got %s, %v; want %s", c.backends, c.picks, got, err, c.want)
		}
	}
	inventory.Devices = slices.Delete(inventory.Devices, 0, 1)
	if chosen, err := inventory.choose(nil, nil); len(chosen) != 3 {
		t.Errorf("with no hardware: %v, %v", chosen, err)
	}
}
