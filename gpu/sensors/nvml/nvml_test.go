package nvml

import (
	"strings"
	"testing"

	"vkperf/gpu/native/abitest"
)

func TestBindingMatchesTheHeaders(t *testing.T) {
	c := abitest.NewCUDA(t, "nvml.h")
	c.Constants(func(name string) string {
		if name == strings.ToUpper(name) {
			return "NVML_" + name
		}
		return "nvml" + name
	})
	abitest.Functions[API](c, "nvml")
	c.Run(20)
}
