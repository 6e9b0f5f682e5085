package cu

import (
	"reflect"
	"regexp"
	"strings"
	"testing"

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
