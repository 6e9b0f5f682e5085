package vk

import (
	"cmp"
	"regexp"
	"strings"
	"testing"
	"unsafe"

	"vkperf/gpu/native/abitest"
)

func TestBindingMatchesTheHeaders(t *testing.T) {
	c := abitest.New(t, "libvulkan-dev", nil, "vulkan/vulkan.h")
	c.Constants(func(name string) string { return "VK_" + name })
	c.Structs("Vk", "Features", "FeatureStructure")
	for name, value := range Formats {
		c.Assert("VK_FORMAT_%s == %d", name, value)
	}
	for _, s := range FeatureStructures {
		checkFeatures(c, s)
	}
	abitest.Functions[Loader](c, "vk")
	abitest.Functions[Instance](c, "vk")
	abitest.Functions[Device](c, "vk")
	c.Run(700)
}

// checkFeatures passes over a structure that is newer than the headers.
func checkFeatures(c *abitest.Check, s FeatureStructure) {
	name, within := "VkPhysicalDevice"+s.Name, ""
	if s.Name == "Features2" {
		within = "features."
	}
	words := regexp.MustCompile(`([a-z]\d*)([A-Z])`).ReplaceAllString(strings.Replace(s.Name, "SM", "Sm", 1), "${1}_$2")
	sType := strings.ToUpper(regexp.MustCompile(`([a-z])([24])`).ReplaceAllString(words, "${1}_$2")) // numbers of revisions stand apart
	c.IfDefined(cmp.Or(s.Extension, "VK_VERSION_1_1"), func() {
		c.Assert("VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_%s == %d && sizeof(%s) <= %d", sType, s.SType, name, unsafe.Sizeof(Features{}))
		for place, member := range s.Members {
			c.Assert("offsetof(%s, %s%s) == %d", name, within, member, int(unsafe.Offsetof(Features{}.Flags))+4*place)
		}
	})
}
