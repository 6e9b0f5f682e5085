package placement

import (
	"math"
	"slices"
)

// A Model predicts the time of any placement: the sum of its steps and its submits.
type Model struct {
	Graph
	// StepNs has the steps that can be taken. A hand-over's time includes what it adds to the stages on both sides of it.
	StepNs   map[Step]float64
	Routes   Routes  // by which the hand-overs take those times
	SubmitNs float64 // submitting and waiting, whatever the work
	WakeNs   float64 // what a frame's first submit takes beyond that
}

// A Span is a step's place in time. That of a submit's own cost has the zero Step.
type Span struct {
	Step
	FromNs, Ns float64
}

// Timeline lays a placement's steps end to end. One that cannot be taken is infinitely long.
func (m Model) Timeline(p Placement) (spans []Span) {
	now, wake := 0.0, m.WakeNs
	add := func(s Step, ns float64) {
		spans, now = append(spans, Span{s, now, ns}), now+ns
	}
	for _, segment := range m.Segments(p) {
		if segment.Side == GPU {
			add(Step{}, m.SubmitNs+wake)
			wake = 0
		}
		for _, s := range segment.Steps {
			add(s, m.ns(s))
		}
	}
	return spans
}

func (m Model) ns(s Step) float64 {
	if ns, known := m.StepNs[s]; known {
		return ns
	}
	return math.Inf(1)
}

// Predict is infinite for a placement that has a step which cannot be taken.
func (m Model) Predict(p Placement) float64 {
	spans := m.Timeline(p)
	last := spans[len(spans)-1]
	return last.FromNs + last.Ns
}

// Choices gives the sides on which each stage has a time. It is nil if a stage has none.
func (m Model) Choices() Choices {
	choices := make(Choices, len(m.Stages))
	for i := range choices {
		choices[i] = slices.DeleteFunc([]Side{CPU, GPU}, func(side Side) bool { return math.IsInf(m.ns(Run(i, side)), 1) })
		if len(choices[i]) == 0 {
			return nil
		}
	}
	return choices
}

// A Probe is a placement that was timed step by step. Each step on the GPU was a
// submit of its own, and two submits that do nothing came before the first.
type Probe struct {
	On     Placement
	Routes Routes
	Ns     map[string]float64 // by the name of the series
}

// The series of a Probe's two idle submits.
const (
	FirstSubmit = "submit:first"
	NextSubmit  = "submit:next"
)

// A routed is a hand-over by one route.
type routed struct {
	Step
	route string
}

// An observation is one time of a stage, with the hand-overs that can have changed it.
type observation struct {
	ns      float64
	touched []routed
}

// Fit makes a model of probes. A hand-over that took several routes gets its fastest.
func Fit(g Graph, probes []Probe) Model {
	m := Model{Graph: g, StepNs: map[Step]float64{}, Routes: Routes{}}
	var submits, wakes []float64
	copies, stages := map[routed][]float64{}, map[Step][]observation{}
	for _, probe := range probes {
		submit, submitted := probe.Ns[NextSubmit]
		if submitted {
			submits, wakes = append(submits, submit), append(wakes, probe.Ns[FirstSubmit]-submit)
		}
		for _, s := range g.Steps(probe.On) {
			ns, timed := probe.Ns[g.Name(s)]
			mapped := probe.Routes[s] == Mapped
			if s.Kind != OnCPU && !mapped {
				ns -= submit
			}
			switch key := (routed{s, probe.Routes[s]}); {
			case !timed && !mapped:
			case s.HandsOver():
				copies[key] = append(copies[key], ns)
			default:
				stages[s] = append(stages[s], observation{ns, g.touching(s, probe.Routes)})
			}
		}
	}
	m.SubmitNs, m.WakeNs = mean(submits), max(mean(wakes), 0)
	added := map[routed]float64{}
	for i := range g.Stages {
		for _, s := range []Step{Run(i, CPU), Run(i, GPU)} {
			if stages[s] != nil {
				m.StepNs[s] = max(g.ownTime(stages[s], added), 0)
			}
		}
	}
	for _, route := range []string{Pageable, Pinned, Mapped} {
		for key, times := range copies {
			if ns := mean(times) + added[key]; key.route == route && ns < m.ns(key.Step) {
				m.StepNs[key.Step], m.Routes[key.Step] = ns, route
			}
		}
	}
	for s, ns := range m.StepNs {
		m.StepNs[s] = max(ns, 0)
	}
	return m
}

// touching lists the hand-overs that bear on a stage's time. On the CPU that is any of
// its flows: the cores have slept, and the data is not in their caches. A kernel feels only mapped memory.
func (g Graph) touching(stage Step, routes Routes) (touched []routed) {
	for i, f := range g.Flows {
		if n := Node(stage.Index); f.From != n && !slices.Contains(f.To, n) {
			continue
		}
		for _, h := range []Step{{Upload, i}, {Download, i}} {
			if route, taken := routes[h]; taken && (stage.Kind == OnCPU || route == Mapped) {
				touched = append(touched, routed{h, route})
			}
		}
	}
	return touched
}

// ownTime returns a stage's own time, which is that with the fewest hand-overs around it. It adds what the stage took
// beyond that in other probes to their hand-overs. Those that were only ever seen together share it by their bytes.
func (g Graph) ownTime(seen []observation, added map[routed]float64) (ownNs float64) {
	meanWith := func(touched []routed) float64 {
		var times []float64
		for _, o := range seen {
			if slices.Equal(o.touched, touched) {
				times = append(times, o.ns)
			}
		}
		return mean(times)
	}
	shares := map[routed]float64{}
	open := func(o observation) []routed {
		return slices.DeleteFunc(slices.Clone(o.touched), func(h routed) bool { _, known := shares[h]; return known })
	}
	left := slices.Clone(seen)
	for len(left) > 0 {
		slices.SortStableFunc(left, func(a, b observation) int { return len(open(a)) - len(open(b)) })
		o := left[0]
		rest, bytes := meanWith(o.touched), 0.0
		if len(left) == len(seen) {
			ownNs = rest
		}
		rest -= ownNs
		for _, h := range o.touched {
			rest -= shares[h]
		}
		unknown := open(o)
		for _, h := range unknown {
			bytes += float64(g.Flows[h.Index].Bytes)
		}
		for _, h := range unknown {
			shares[h] = rest * float64(g.Flows[h.Index].Bytes) / max(bytes, 1)
		}
		left = left[1:]
	}
	for h, share := range shares {
		added[h] += share
	}
	return ownNs
}

// mean is 0 for no values.
func mean(values []float64) (sum float64) {
	for _, v := range values {
		sum += v
	}
	return sum / float64(max(len(values), 1))
}
