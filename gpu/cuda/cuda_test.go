package cuda

import (
	"errors"
	"strings"
	"testing"
	"unsafe"

	"vkperf/gpu"
	"vkperf/gpu/abi"
	"vkperf/gpu/cuda/cu"
	"vkperf/gpu/native"
	"vkperf/gpu/testenv"
)

// describedHIP is a device whose runtime answers 0 to every attribute, and has these properties.
func describedHIP(t *testing.T, properties string) *device {
	text := func(*byte, int32, int32) error { return nil }
	d := &device{backend: backend{Dialect: cu.HIP, api: gpu.HIP}, cu: &cu.Runtime{
		DeviceGet:          func(*int32, int32) error { return nil },
		DeviceGetName:      text,
		DeviceGetPCIBusId:  text,
		DriverGetVersion:   func(*int32) error { return nil },
		DeviceTotalMem:     func(*uintptr, int32) error { return nil },
		DeviceGetAttribute: func(*int32, int32, int32) error { return nil },
		GetDeviceProperties: func(out unsafe.Pointer, _ int32) error {
			copy(unsafe.Slice((*byte)(out), len(properties)), properties)
			return nil
		},
	}}
	if err := d.describe(0); err != nil {
		t.Fatal(err)
	}
	return d
}

func TestHIPNamesItsArchitectureAndKnowsAnAPU(t *testing.T) {
	for architecture, want := range map[string]gpu.Type{"gfx90a:sramecc+:xnack-": gpu.Discrete, "gfx1100": gpu.Discrete, "gfx90c:xnack-": gpu.Integrated, "gfx1103": gpu.Integrated} {
		d := describedHIP(t, "gfx1\x00\xff\xfe\n\x80"+architecture+"\x00")
		if d.info.Type != want || d.info.Architecture != architecture {
			t.Errorf("%s is %s, and compiled for %q", architecture, d.info.Type, d.info.Architecture)
		}
	}
}

func TestManagedMemoryIsReadOnlyWhenNoKernelRuns(t *testing.T) {
	d := describedHIP(t, "")
	d.cu.StreamSynchronize = native.Func{Name: "the whole stream"}
	memory := gpu.NewHostBuffer(4)
	managed := &buffer{device: d, address: cu.Pointer(unsafe.Pointer(&memory[0])), size: 4, memory: gpu.Managed}
	recorded, err := d.Record(gpu.Plan{Wait: gpu.WaitFence, Steps: []gpu.Step{gpu.Copy{Dst: gpu.NewHostBuffer(4), Src: managed}}})
	if err != nil || recorded.(*commands).wait.Name != "the whole stream" {
		t.Errorf("got %+v, %v", recorded, err)
	}
}

// No GPU is needed to compile for one.
func TestCompilersFindCPlusPlusNamesAndBlameSharedMemory(t *testing.T) {
	for _, c := range []struct {
		dialect         *cu.Dialect
		option, install string
	}{{cu.CUDA, "--gpu-architecture=sm_90", "NVRTC (set CUDA_PATH)"}, {cu.HIP, "--gpu-architecture=gfx90a:xnack-", "libamdhip64-dev"}} {
		compiler, err := c.dialect.LoadCompiler()
		if err != nil {
			testenv.Missing(t, c.install)
		}
		source := gpu.Source{
			Name: "test", Entry: "video::scale<int, 3>", Symbols: []gpu.Symbol{{Name: "bias"}}, Slots: []gpu.Slot{{Name: "video::taps", Kind: abi.Symbol}},
			Code: `__constant__ int bias; namespace video { __constant__ short taps[3];
				template <class T, int N> __global__ void scale(T *out) {
					__shared__ T t[N]; t[*out] = taps[2] + bias; __syncthreads(); *out = t[threadIdx.x]; } }`,
		}
		binary, err := Compile(c.dialect, compiler, source, c.option)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range append(source.Variables(), source.Entry) {
			if linked := binary.Linked[name]; linked == "" || !strings.Contains(string(binary.Code), linked+"\x00") {
				t.Errorf("%s: the code has no %q for %s", c.option, linked, name)
			}
		}
		source.Entry = "video::scale<int, 1000000>"
		_, err = Compile(c.dialect, compiler, source, c.option)
		if _, ok := errors.AsType[gpu.UnsupportedError](source.BlameSharedMemory(err, gpu.Limits{})); !ok {
			t.Errorf("%s: a large shared array gave %v", c.option, err)
		}
	}
}

func TestCUDATakesTheCLibrarysHeadersAndNoHostCode(t *testing.T) {
	compiler, err := cu.CUDA.LoadCompiler()
	if err != nil {
		testenv.Missing(t, "NVRTC (set CUDA_PATH)")
	}
	var includes strings.Builder
	_, names := cu.CUDA.StandardHeaders()
	for _, name := range append(names, "cuda_runtime.h", "cuda_fp16.h") {
		includes.WriteString("#include <" + name + ">\n")
	}
	source := gpu.Source{Name: "test", Entry: "clip", Code: includes.String() + `__global__ void clip(uint8_t *out, std::int64_t n, std::size_t i) {
		assert(n < INT_MAX); out[i] = fminf(fmaxf(sinf(M_PI * n), FLT_MIN) + (n > 0 ? INFINITY : NAN), UINT8_MAX); }`}
	if _, err := Compile(cu.CUDA, compiler, source, "--gpu-architecture=sm_90"); err != nil {
		t.Error(err)
	}
	source.Code += "\nint main() { return 0; }\n"
	if _, err := Compile(cu.CUDA, compiler, source, "--gpu-architecture=sm_90"); err == nil || !strings.Contains(err.Error(), "#ifndef __CUDACC_RTC__") {
		t.Errorf("host code gave %v", err)
	}
}
