package collect

import (
	"math"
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
