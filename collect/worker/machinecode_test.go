package worker

import (
	"errors"
	"os"
	"reflect"
	"strings"
	"testing"

	"vkperf/gpu"
	"vkperf/gpu/cuda/cu"
	"vkperf/gpu/testenv"
)

// No GPU is needed to compile for one.
func TestMachineCodeIsMadeOnceARun(t *testing.T) {
	if _, err := cu.CUDA.LoadCompiler(); err != nil {
		testenv.Missing(t, "NVRTC (set CUDA_PATH)")
	}
	device, dir := gpu.Info{API: gpu.CUDA, Architecture: "sm_90", Limits: gpu.Limits{MaxGroupSize: 1024, MaxBuffers: 8, SharedBytes: 48 << 10}}, t.TempDir()
	compile := func(words uint64, group uint32) (machineCode, error) {
		return machineCodeOf(gpu.Source{
			Name: "k.cu", Entry: "k", Group: [3]uint32{group, 1, 1}, Constants: []gpu.Constant{{Name: "WORDS", Value: words}},
			Code: "#if WORDS == 0\n#error no words\n#endif\n__global__ void k(int *p) { __shared__ int s[WORDS]; s[*p] = 1; __syncthreads(); *p = s[p[1]]; }",
		}, device, dir)
	}
	for _, group := range []uint32{32, 64} { // the second time, all are found
		first, err := compile(8, group)
		again, _ := compile(8, group)
		other, _ := compile(16, group)
		if err != nil || first.Binary.Linked["k"] == "" || first.Took <= 0 || !reflect.DeepEqual(first, again) || reflect.DeepEqual(first.Binary, other.Binary) {
			t.Errorf("%v; it took %v, and then %v", err, first.Took, again.Took)
		}
		_, err = compile(0, group)
		if refusal, is := errors.AsType[gpu.CompileError](err); !is || !strings.HasSuffix(refusal.Brief(), "no words") {
			t.Errorf("an #error gave %v", err)
		}
		_, err = compile(1<<20, group)
		if _, is := errors.AsType[gpu.UnsupportedError](err); !is {
			t.Errorf("too much shared memory gave %v", err)
		}
	}
	if kept, _ := os.ReadDir(dir); len(kept) != 4 {
		t.Errorf("4 sources left %d files", len(kept))
	}
}
