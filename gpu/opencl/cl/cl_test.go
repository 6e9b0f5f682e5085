package cl

import (
	"testing"
	"unsafe"

	"vkperf/gpu/native/abitest"
)

func TestBindingMatchesTheHeaders(t *testing.T) {
	c := abitest.New(t, "opencl-headers", []string{"-DCL_TARGET_OPENCL_VERSION=200"}, "CL/cl.h", "CL/cl_ext.h")
	c.Constants(func(name string) string { return "CL_" + name })
	abitest.Functions[API](c, "cl")
	c.Assert("sizeof(cl_device_pci_bus_info_khr) == 16")
	var image ImageDesc
	c.Assert("offsetof(cl_image_desc, image_width) == %d && offsetof(cl_image_desc, image_array_size) == %d && offsetof(cl_image_desc, buffer) == %d",
		unsafe.Offsetof(image.Width), unsafe.Offsetof(image.ArraySize), unsafe.Offsetof(image.Buffer))
	c.Assert("offsetof(cl_image_format, image_channel_data_type) == %d", unsafe.Offsetof(ImageFormat{}.ChannelDataType))
	c.Run(150)
}
