// Package drivers lists the back ends.
package drivers

import (
	"vkperf/gpu"
	"vkperf/gpu/cuda"
	"vkperf/gpu/opencl"
	"vkperf/gpu/vulkan"
)

// All holds one Driver for each API, in the order in which devices are listed.
var All = []gpu.Driver{vulkan.Driver, opencl.Driver, cuda.CUDA, cuda.HIP}
