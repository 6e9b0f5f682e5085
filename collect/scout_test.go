package collect

import (
	"math"
	"slices"
	"testing"

	"vkperf/collect/protocol"
	"vkperf/gpu"
)

func TestTheSimplestOfTheFastestWaysIsChosen(t *testing.T) {
	poll := protocol.Submit{Wait: gpu.WaitPoll}
	tried := func(memory string, blockingNs, pollingNs float64) contender {
		c := contender{task: &task{}, ns: []float64{blockingNs, pollingNs}}
		c.task.Way.Transfer.Memory, c.task.Trial = memory, &protocol.Trial{Submits: []protocol.Submit{{}, poll}}
		return c
	}
	mapped := protocol.Transfer{Memory: protocol.Mapped}
	for name, c := range map[string]struct {
		contenders []contender
		want       protocol.Way
	}{
		"nothing could run":           {nil, protocol.Way{}},
		"nothing gains enough":        {[]contender{tried("", 1000, 995), tried(protocol.Mapped, 990, 985)}, protocol.Way{}},
		"polling alone gains":         {[]contender{tried("", 1000, 900), tried(protocol.Mapped, 990, 890)}, protocol.Way{Submit: poll}},
		"the memory alone gains":      {[]contender{tried("", 1000, 900), tried(protocol.Mapped, 500, 499)}, protocol.Way{Transfer: mapped}},
		"a wait that the API lacks":   {[]contender{tried(protocol.Mapped, math.Inf(1), 500)}, protocol.Way{Transfer: mapped, Submit: poll}},
		"a later route is no quicker": {[]contender{tried(protocol.Mapped, 500, 500), tried(protocol.MappedOut, 495, 495)}, protocol.Way{Transfer: mapped}},
	} {
		if got, _ := choose(c.contenders); got != c.want {
			t.Errorf("%s: chose %+v, want %+v", name, got, c.want)
		}
	}
}

// From pageable memory an H100 sorts 2^24 keys in 14 ms. From pinned memory it takes 3, of which a blocking wait is 3%.
func TestWaitsAreTriedOnATransferThatProvesQuick(t *testing.T) {
	for _, c := range []struct {
		expectedMs, takesMs float64
		wantSubmits         int
	}{{1, 1, 2}, {14, 3, 2}, {14, 12, 1}} {
		trial := &protocol.Trial{Submits: []protocol.Submit{{}, {Wait: gpu.WaitPoll}}}
		ns, err := trySubmits(trial, c.expectedMs*1e6, func() ([]float64, error) {
			return slices.Repeat([]float64{c.takesMs * 1e6}, len(trial.Submits)), nil
		})
		if err != nil || len(ns) != c.wantSubmits || len(trial.Submits) != c.wantSubmits {
			t.Errorf("%+v: tried %v, with times %v and error %v", c, trial.Submits, ns, err)
		}
	}
}
