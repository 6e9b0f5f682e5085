package collect

import (
	"maps"

	"vkperf/collect/protocol"
	"vkperf/collect/sample"
	"vkperf/kernels"
)

// A task is a case, as the parent keeps it from round to round.
type task struct {
	protocol.Task
	workload *kernels.Workload
	plain    sample.Case // the same case in the plain way, back to back
	// bestOf, when set, is the plain case whose best way this task is to take, once scouting has found that.
	bestOf    sample.Case
	decides   bool   // it has one frame's size, or else the largest
	hostBytes uint64 // that its reference works on
}

// awaitsScouting reports whether the task only stands in for the best way of running t.bestOf.
func (t *task) awaitsScouting() bool { return t.bestOf != sample.Case{} }

// hasValues reports whether the task has a combination's values, as far as it has its params.
func (t *task) hasValues(combination sample.Params) bool {
	for name, value := range sample.ParseParams(t.plain.Params) {
		if wanted, named := combination[name]; named && value != wanted {
			return false
		}
	}
	return true
}

// inWay returns the task that runs a plain one's case in a way, and at a frame rate unless that is 0.
func (t *task) inWay(way protocol.Way, fps float64) *task {
	other := *t
	other.Way, other.FPS = way, fps
	params := sample.ParseParams(t.plain.Params)
	maps.Copy(params, way.Params())
	if fps > 0 {
		params[sample.ParamFPS] = formatFPS(fps)
	}
	other.Params = params.String()
	return &other
}

// series is a task's case with only what decides how its time grows: not the size,
// nor how it is submitted or paced. A mixed case's is that of its GPU's part.
func (t *task) series() sample.Case {
	c := t.inWay(protocol.Way{Transfer: t.Way.Transfer}, 0).Case
	c.Size = 0
	if c.Variant == sample.Mixed {
		c = scoutedFor(c)
		if t.Way.Transfer == (protocol.Transfer{}) {
			c.Variant = sample.Resident
		}
	}
	return c
}

// scoutedFor is the case whose best way a plain case takes. Beside the cores, the GPU moves its data as a round trip does.
func scoutedFor(plain sample.Case) sample.Case {
	if plain.Variant == sample.Mixed {
		params := sample.ParseParams(plain.Params)
		delete(params, sample.ParamWith)
		plain.Variant, plain.Params = sample.Roundtrip, params.String()
	}
	return plain
}
