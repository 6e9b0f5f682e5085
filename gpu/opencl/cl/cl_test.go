package cl

import (
	"testing"

	"vkperf/gpu/native/abitest"
)

func TestBindingMatchesTheHeaders(t *testing.T) {
	c := abitest.New(t, "opencl-headers", []string{"-DCL_TARGET_OPENCL_VERSION=200"}, "CL/cl.h", "CL/cl_ext.h")
	c.Constants(func(name string) string { return "CL_" + name })
	abitest.Functions[API](c, "cl")
	c.Assert("sizeof(cl_device_pci_bus_info_khr) == 16")
	c.Run(150)
}
