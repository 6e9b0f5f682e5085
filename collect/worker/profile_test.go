package worker

import (
	"errors"
	"runtime"
	"testing"
	"time"

	"vkperf/collect/protocol"
	"vkperf/collect/sample"
	"vkperf/collect/timing"
	"vkperf/gpu/testenv"
	"vkperf/gpu/vulkan"
)

func TestTimersThatStallStayOutOfTheHostsSamples(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0)) // open changes it
	devices, err := vulkan.Driver.List()
	if err != nil {
		testenv.Missing(t, err.Error())
	}
	for _, stall := range []bool{false, true} {
		devices[0].TimersStall = stall
		w, err := open(protocol.Job{Device: devices[0], Cores: 1, Started: time.Now()})
		if err != nil {
			t.Fatal(err)
		}
		// With two submits in flight, the samples are usually taken with timers.
		p, err := w.setUpPart(w.specsFor(protocol.Task{Case: sample.Case{Workload: "vp9-mc", Params: "inflight=2", Variant: sample.Resident, Size: 64}})[0])
		if err != nil {
			t.Fatal(err)
		}
		prof, err := p.(*gpuPart).profile(profilePlan{watch: w.watch, until: timing.UntilPrecise{Fewest: 1, Wanted: 1, Most: 1}})
		if err := errors.Join(err, p.Close()); err != nil {
			t.Fatal(err)
		}
		if (prof.timed == nil) != stall || (len(prof.wholes) > 0) != stall {
			t.Errorf("where timers stall is %v: %+v", stall, prof)
		}
	}
}
