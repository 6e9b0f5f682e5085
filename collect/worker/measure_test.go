package worker

import (
	"errors"
	"math"
	"runtime"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"vkperf/collect/protocol"
	"vkperf/collect/sample"
	"vkperf/collect/timing"
	"vkperf/collect/verify"
	"vkperf/gpu"
	"vkperf/gpu/testenv"
	"vkperf/gpu/vulkan"
	"vkperf/kernels"
	"vkperf/kernels/builtin"
	"vkperf/kernels/catalog"
)

func cpuWorker(workload *kernels.Workload, passed ...verify.Pass) *worker {
	job := protocol.Job{Settings: protocol.Settings{Iters: 3, Warmup: 1}, Device: gpu.Info{API: sample.BackendCPU}, Cores: 2}
	return &worker{job: job, effort: effortOf(job), workloads: catalog.Catalog{Measured: []*kernels.Workload{workload}}, verifier: verify.New(passed), checked: map[checkKey]error{}}
}

// sabotaged is a built-in workload whose CPU version is followed by spoil, which is told the execution's number.
func sabotaged(name string, spoil func(execution int, output []byte, run func())) *kernels.Workload {
	w := builtin.Named(name)
	honest := w.Batch
	w.Batch = func(request kernels.Request) (*kernels.Batch, error) {
		batch, err := honest(request)
		ready := batch.CPU
		batch.CPU = func(buffers [][]byte, workers int) (kernels.Share, error) {
			share, err := ready(buffers, workers)
			execution := 0
			return func(worker int, meet func()) {
				execution++
				spoil(execution, buffers[1], func() { share(worker, meet) })
			}, err
		}
		return batch, err
	}
	return w
}

func measureOnce(t rapid.TB, w *worker, size uint64) protocol.Outcome {
	o, err := w.do(protocol.Task{Case: sample.Case{Workload: w.workloads.Measured[0].Name, Variant: sample.OneCore, Size: size}, Admitted: true})
	if err != nil {
		t.Fatal(err)
	}
	return o
}

func TestAMismatchIsDescribed(t *testing.T) {
	for _, c := range []struct {
		name, workload string
		spoil          func(int, []byte, func())
		want           []string
	}{
		{"the last byte is wrong", "vp9-mc", func(_ int, out []byte, run func()) { run(); out[len(out)-1]++ },
			[]string{"1 of 20000 blocks (0.005%) and 1 of 1280000 bytes", "block 19999 (phase ", "byte 63: expected "}},
		{"nothing is written", "vp9-mc", func(int, []byte, func()) {},
			[]string{"20000 of 20000 blocks (100%)", "never written", "block 0 (", "block 2 ("}},
		{"only the first execution writes", "vp9-mc", func(execution int, _ []byte, run func()) {
			if execution == 1 {
				run()
			}
		}, []string{"never written"}},
		{"a key is wrong", "sort-u64", func(_ int, out []byte, run func()) { run(); out[8*2050]++ },
			[]string{"1 of 20000 keys", "key 2050 (tile 2, from key 2048): expected 0x"}},
	} {
		o := measureOnce(t, cpuWorker(sabotaged(c.workload, c.spoil)), 20_000)
		for _, part := range c.want {
			if !strings.Contains(o.Mismatch, part) || len(o.Set.Series) > 0 {
				t.Errorf("%s: %d series, and %q lacks %q", c.name, len(o.Set.Series), o.Mismatch, part)
			}
		}
	}
}

// A byte may be wrong, or never written, also after the right output has been seen and remembered.
func TestAnyBadByteIsCaught(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		blocks := rapid.Uint64Range(1, 50).Draw(t, "blocks")
		at := rapid.Uint64Range(0, 64*blocks-1).Draw(t, "at")
		flip := rapid.Byte().Draw(t, "flip") // 0 leaves the byte as it was
		w := cpuWorker(builtin.Named("vp9-mc"))
		if o := measureOnce(t, w, blocks); o.Mismatch != "" || len(o.Passed) != 1 || len(o.Set.Series[0].Points) != 3 {
			t.Fatalf("the honest kernel: %+v", o)
		}
		w.workloads.Measured[0] = sabotaged("vp9-mc", func(_ int, out []byte, run func()) {
			before := out[at]
			if run(); flip == 0 {
				out[at] = before
			}
			out[at] ^= flip
		})
		if o := measureOnce(t, w, blocks); !strings.Contains(o.Mismatch, "and 1 of") {
			t.Fatalf("got %q", o.Mismatch)
		}
	})
}

func TestTheReferenceIsComputedOnce(t *testing.T) {
	workload, calls := builtin.Named("vp9-mc"), 0
	honest := workload.Batch
	workload.Batch = func(request kernels.Request) (*kernels.Batch, error) {
		batch, err := honest(request)
		expect := batch.Buffers[1].Expect
		batch.Buffers[1].Expect = func(offset uint64, data []byte) { calls++; expect(offset, data) }
		return batch, err
	}
	second := cpuWorker(workload, measureOnce(t, cpuWorker(workload), 100).Passed...)
	if o := measureOnce(t, second, 100); calls != 1 || len(o.Set.Series) != 1 {
		t.Errorf("four checks made %d calls, and gave %d series", calls, len(o.Set.Series))
	}
}

func TestASampleDoesNotAllocate(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0)) // open changes it
	devices, err := vulkan.Driver.List()
	if err != nil {
		testenv.Missing(t, err.Error())
	}
	for variant, device := range map[string]gpu.Info{sample.Roundtrip: devices[0], sample.OneCore: {API: sample.BackendCPU}} {
		w, err := open(protocol.Job{Device: device, Cores: 1, Started: time.Now()})
		if err != nil {
			t.Fatal(err)
		}
		p, err := w.setUpPart(w.specsFor(protocol.Task{Case: sample.Case{Workload: "vp9-mc", Variant: variant, Size: 64}})[0])
		if err != nil {
			t.Fatal(err)
		}
		if err := errors.Join(p.run(func(e timing.Executor) (err error) {
			if allocations := testing.AllocsPerRun(20, func() { _, err = w.watch.Once(e) }); allocations != 0 {
				t.Errorf("%s: %v allocations", variant, allocations)
			}
			return err
		}), p.Close()); err != nil {
			t.Error(err)
		}
	}
}

func TestMixedRateIsTheSumOfItsSides(t *testing.T) {
	both := combined(sample.Point{Reps: 2, HostNs: 1000}, sample.Point{Reps: 6, HostNs: 1200})
	if rate := float64(both.Reps) / both.HostNs; both.Reps != 8 || math.Abs(rate-0.007) > 1e-5 {
		t.Errorf("got %+v", both)
	}
}
