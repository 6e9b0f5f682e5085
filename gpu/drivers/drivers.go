// Package drivers lists the back ends.
package drivers

import (
	"vkperf/gpu"
	"vkperf/gpu/cuda"
	"vkperf/gpu/opencl"
	"vkperf/gpu/vulkan"
)

// All holds one Driver for each of gpu.APIs.
var All = []gpu.Driver{vulkan.Driver, opencl.Driver, cuda.CUDA, cuda.HIP}
