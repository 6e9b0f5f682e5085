package testenv

import (
	"os"
	"path/filepath"
	"testing"
)

// ValidateVulkan turns on the validation layer for a test and its children.
// Outside CI, a machine without the layer goes without.
func ValidateVulkan(tb testing.TB) {
	tb.Helper()
	if CanValidateVulkan() {
		tb.Setenv("VKPERF_VALIDATE", "1")
	}
}

// CanValidateVulkan is always true in CI, where a missing layer must fail.
func CanValidateVulkan() bool {
	manifests, _ := filepath.Glob("/usr/share/vulkan/explicit_layer.d/*khronos_validation*") // the pattern is well formed
	return len(manifests) > 0 || os.Getenv("CI") != ""
}
