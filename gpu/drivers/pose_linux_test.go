package drivers

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"vkperf/gpu/testenv"
)

// TestPosedDevices runs the conformance suite, and then poses, in a process whose software driver looks like other hardware.
func TestPosedDevices(t *testing.T) {
	folder, cc := t.TempDir(), testenv.Tool(t, "cc")
	loader := strings.TrimSpace(string(testenv.Output(t, exec.Command(cc, "-print-file-name=libvulkan.so.1"))))
	if !filepath.IsAbs(loader) {
		testenv.Missing(t, "libvulkan-dev")
	}
	for source, library := range map[string]string{"pose_vulkan.c": "libvulkan.so.1", "pose_opencl.c": "layer.so"} {
		testenv.Output(t, exec.Command(cc, "-shared", "-fPIC", "-Wl,-Bsymbolic", fmt.Sprintf("-DREAL_LOADER=%q", loader), "-o", filepath.Join(folder, library), "testdata/"+source))
	}
	for name := range poses {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			api, pose, _ := strings.Cut(name, " ")
			child := exec.Command(os.Args[0], "-test.v", "-test.run", "^TestConformance$/"+api)
			child.Env = append(os.Environ(), "POSE="+pose, "LD_LIBRARY_PATH="+folder+":"+os.Getenv("LD_LIBRARY_PATH"), "OPENCL_LAYERS="+filepath.Join(folder, "layer.so"))
			output, err := child.CombinedOutput()
			if err != nil {
				t.Fatalf("%v\n%s", err, output)
			}
			if !strings.Contains(string(output), posedAs+name) {
				testenv.Missing(t, "a software driver for "+api)
			}
		})
	}
}
