package worker

import (
	"fmt"
	"strings"
	"testing"
	"unsafe"

	"pgregory.net/rapid"

	"vkperf/collect/protocol"
	"vkperf/collect/sample"
	"vkperf/kernels"
	"vkperf/kernels/builtin"
)

// firstRound does a 1-core case as the first round does, with its thorough check.
func firstRound(t rapid.TB, w *worker, size uint64, defaultOnly bool) protocol.Outcome {
	w.job.Settings.MaxMemory = 1 << 30
	o, err := w.do(protocol.Task{Case: sample.Case{Workload: w.workloads.Measured[0].Name, Variant: sample.OneCore, Size: size}, DefaultOnly: defaultOnly})
	if err != nil {
		t.Fatal(err)
	}
	return o
}

// Whatever the byte, and wherever in the guards it lands, the message gives its distance.
func TestAnyStrayWriteIsPlaced(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		distance, value, before := rapid.IntRange(1, 60_000).Draw(t, "distance"), rapid.Byte().Draw(t, "value"), rapid.Bool().Draw(t, "before")
		w := cpuWorker(sabotaged("vp9-mc", func(_ int, out []byte, run func()) {
			at := len(out) - 1 + distance
			if before {
				at = -distance
			}
			run()
			*(*byte)(unsafe.Add(unsafe.Pointer(&out[0]), at)) = value
		}))
		want := fmt.Sprintf("output: the baseline wrote outside its 64 bytes, up to %d bytes %s", distance, map[bool]string{false: "past", true: "before"}[before])
		if o := firstRound(t, w, 1, true); !strings.HasPrefix(o.Mismatch, want) || len(o.Set.Series) > 0 {
			t.Fatalf("got %q", o.Mismatch)
		}
	})
}

// countingReferences is vp9-mc, with the calls of its reference counted by size and seed.
func countingReferences(calls map[[2]uint64]int, followsSeed bool) *kernels.Workload {
	workload := builtin.Named("vp9-mc")
	honest := workload.Batch
	workload.Batch = func(request kernels.Request) (*kernels.Batch, error) {
		if !followsSeed {
			request.Seed = 0
		}
		batch, err := honest(request)
		expect := batch.Buffers[1].Expect
		batch.Buffers[1].Expect = func(offset uint64, data []byte) {
			if offset == 0 {
				calls[[2]uint64{request.Size, request.Seed}]++
			}
			expect(offset, data)
		}
		return batch, err
	}
	return workload
}

func TestEachInputsReferenceIsComputedOnce(t *testing.T) {
	for followsSeed, want := range map[bool]string{true: "map[[100 0]:1 [100 1]:1]", false: "map[[100 0]:1]"} {
		calls := map[[2]uint64]int{}
		workload := countingReferences(calls, followsSeed)
		other := cpuWorker(workload, firstRound(t, cpuWorker(workload), 100, false).Passed...)
		if o := firstRound(t, other, 100, false); fmt.Sprint(calls) != want || len(o.Set.Series) != 1 {
			t.Errorf("two devices made the calls %v, and gave %d series", calls, len(o.Set.Series))
		}
	}
}

func TestOnlyALargeSizeOfADefaultSweepRestsOnSmallerOnes(t *testing.T) {
	const large = 30_000
	for _, c := range []struct{ defaultOnly, afterSmall, checked bool }{{true, true, false}, {false, true, true}, {true, false, true}} {
		calls := map[[2]uint64]int{}
		w := cpuWorker(countingReferences(calls, true))
		if c.afterSmall {
			firstRound(t, w, 10, false)
		}
		if o := firstRound(t, w, large, c.defaultOnly); len(o.Set.Series) != 1 || (calls[[2]uint64{large, 1}] > 0) != c.checked {
			t.Errorf("%+v: %d series, and the calls %v", c, len(o.Set.Series), calls)
		}
	}
}
