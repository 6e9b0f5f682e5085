package cu

import (
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"vkperf/gpu/native"
	"vkperf/gpu/native/abitest"
	"vkperf/gpu/testenv"
)

func TestBindingMatchesCUDAsHeaders(t *testing.T) {
	c := abitest.NewCUDA(t, "cuda.h", "nvrtc.h")
	c.Constants(func(name string) string {
		if strings.HasPrefix(name, "ERROR_") {
			return "CUDA_" + name
		}
		return "CU_" + name
	})
	for field, value := range reflect.ValueOf(CUDA.Attributes).Fields() {
		name := regexp.MustCompile(`([a-z2])([A-Z])`).ReplaceAllString(field.Name, "${1}_$2")
		c.Assert("CU_DEVICE_ATTRIBUTE_%s == %d", strings.ToUpper(name), value.Int())
	}
	abitest.Functions[Runtime](c, "cu", "cuGetDeviceProperties")
	abitest.Functions[cudaErrors](c, "cu")
	abitest.Functions[Compiler](c, "nvrtc")
	abitest.Functions[compilerErrors](c, "nvrtc")
	// Where the header renames a call to a later version, the plain symbol is an older one, with other arguments.
	for field := range reflect.TypeFor[Runtime]().Fields() {
		if name := native.CName("cu", field); name != "cuEventElapsedTime" { // whose two versions agree
			c.Assert("sizeof(EXPANDED(%s)) == %d", name, len(name)+1)
		}
	}
	c.Run(150)
}

func TestBindingMatchesHIPsHeaders(t *testing.T) {
	c := abitest.New(t, "libamdhip64-dev", []string{"-D__HIP_PLATFORM_AMD__", "-D__HIP_DISABLE_CPP_FUNCTIONS__"}, "hip/hip_runtime_api.h", "hip/hiprtc.h")
	c.Constants(func(name string) string {
		switch {
		case name == "MEMHOSTALLOC_DEVICEMAP":
			return "hipHostMallocMapped"
		case strings.HasPrefix(name, "FUNC_ATTRIBUTE_"):
			return "HIP_" + name
		}
		camel := "hip"
		for word := range strings.SplitSeq(name, "_") {
			camel += word[:1] + strings.ToLower(word[1:])
		}
		return camel
	})
	for field, value := range reflect.ValueOf(HIP.Attributes).Fields() {
		if field.Name != "MaxSharedMemoryPerBlockOptin" {
			c.Assert("hipDeviceAttribute%s == %d", field.Name, value.Int())
		}
	}
	abitest.Functions[Runtime](c, "hip", "hipFuncGetParamInfo")
	abitest.Functions[hipErrors](c, "hip")
	abitest.Functions[Compiler](c, "hiprtc")
	abitest.Functions[compilerErrors](c, "hiprtc")
	c.Run(150)
}

func TestHIPsLibraryHasEverySymbol(t *testing.T) {
	if _, err := HIP.open(HIP.libraries); err != nil {
		testenv.Missing(t, "libamdhip64-dev")
	}
	if _, err := HIP.LoadRuntime(); err != nil {
		t.Error(err)
	}
	if _, err := HIP.LoadCompiler(); err != nil {
		t.Error(err)
	}
}

func TestWindowsLibrariesAreFoundInTheToolkit(t *testing.T) {
	for _, c := range []struct {
		dialect        *Dialect
		variable, file string
	}{{CUDA, "CUDA_PATH", "bin/nvrtc64_120_0.dll"}, {CUDA, "CUDA_PATH", "bin/x64/nvrtc64_130_0.dll"}, {HIP, "HIP_PATH", "bin/hiprtc0602.dll"}} {
		home := t.TempDir()
		t.Setenv(c.variable, home)
		if err := os.CopyFS(home, fstest.MapFS{c.file: {}}); err != nil {
			t.Fatal(err)
		}
		if found := c.dialect.candidates(c.dialect.compilers["windows"]); !slices.Contains(found, filepath.Join(home, c.file)) {
			t.Errorf("%s is not among %q", c.file, found)
		}
	}
}
