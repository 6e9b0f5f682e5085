package builtin

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"vkperf/gpu"
	"vkperf/gpu/cuda"
	"vkperf/gpu/cuda/cu"
	"vkperf/gpu/testenv"
	"vkperf/kernels"
	"vkperf/shaders"
)

// sourcesFor gathers the kernels that the built-in workloads would compile on a device.
func sourcesFor(t *testing.T, device gpu.Info) (sources []gpu.Source) {
	seen := map[string]bool{}
	for _, w := range append(All(), Spin()) {
		for i, size := range []uint64{256, 1 << 15, 1 << 24, 1 << 24} {
			device.GroupsMayWait = i == 3
			var params map[string]string
			if w.Name == "compute" {
				size, params = computeGranule, map[string]string{paramType: shaders.NumberTypes[i]}
			}
			batch, err := w.Batch(kernels.Request{Variant: kernels.Resident, Size: size, Device: &device, Params: params})
			if err != nil {
				continue
			}
			var buffers []gpu.Buffer
			for range batch.Buffers {
				buffers = append(buffers, gpu.NewHostBuffer(vectorBytes))
			}
			if _, err := batch.Plan(buffers, func(source gpu.Source) (gpu.Kernel, error) {
				if key := fmt.Sprint(source.Name, source.Constants); !seen[key] {
					seen[key], sources = true, append(sources, source)
				}
				return nil, nil
			}); err != nil {
				t.Fatal(err)
			}
		}
	}
	return sources
}

// No GPU is needed to compile for one, so this holds the CUDA/HIP prelude to both compilers.
func TestEveryKernelCompilesForNVIDIAAndAMD(t *testing.T) {
	for _, target := range []struct {
		api             gpu.API
		dialect         *cu.Dialect
		option, install string
		ballotWidth     uint32
	}{
		{gpu.CUDA, cu.CUDA, "--gpu-architecture=sm_90", "NVRTC (set CUDA_PATH)", 32},
		{gpu.HIP, cu.HIP, "--gpu-architecture=gfx90a", "libamdhip64-dev", 0},
	} {
		t.Run(string(target.api), func(t *testing.T) {
			t.Parallel()
			compiler, err := target.dialect.LoadCompiler()
			if err != nil {
				testenv.Missing(t, target.install)
			}
			sources := sourcesFor(t, gpu.Info{API: target.api, Type: gpu.Discrete, Limits: gpu.Limits{
				MaxBufferBytes: 1 << 32, MaxGroupSize: 1024, MaxGroups: [3]uint32{1 << 30, 65535, 65535},
				SharedBytes: 48 << 10, BallotWidth: target.ballotWidth, Float16: true, Float64: true,
			}})
			for _, program := range shaders.All() {
				if !slices.ContainsFunc(sources, func(s gpu.Source) bool { return strings.HasPrefix(s.Name, program.File) }) {
					t.Errorf("no workload compiled %s", program.File)
				}
			}
			for _, source := range sources {
				binary, err := cuda.Compile(target.dialect, compiler, source, target.option)
				if err != nil {
					t.Fatal(err)
				}
				if !strings.Contains(string(binary.Code), "\x7fELF") {
					t.Errorf("%s: the compiler made no machine code", source.Name)
				}
			}
		})
	}
}
