package vk

import (
	"testing"

	"vkperf/gpu/native/abitest"
)

func TestBindingMatchesTheHeaders(t *testing.T) {
	c := abitest.New(t, "libvulkan-dev", nil, "vulkan/vulkan.h")
	c.Constants(func(name string) string { return "VK_" + name })
	c.Structs("Vk")
	abitest.Functions[Loader](c, "vk")
	abitest.Functions[Instance](c, "vk")
	abitest.Functions[Device](c, "vk")
	c.Run(700)
}
