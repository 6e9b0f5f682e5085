package worker

import (
	"math"
	"path"
	"time"

	"vkperf/collect/sample"
	"vkperf/collect/timing"
	"vkperf/gpu"
	"vkperf/kernels"
)

// timersAreFree is the length of an execution from which the device's timers,
// which can cost 10 microseconds, add under a hundredth to the host's time.
const timersAreFree = time.Millisecond

// A profilePlan says what the device's timers may spend.
type profilePlan struct {
	watch  timing.Stopwatch
	budget time.Duration // for a warm-up, and for the sections
	until  timing.Rule   // ends the executions that time the whole
	first  time.Duration // how long the part's first execution took
}

// A profile is what the device's timers gave. The case's samples get their device
// times in one of two ways: timed takes them with its timers on, where that cannot
// change the host's time, or else they come from the separate executions in wholes.
type profile struct {
	timed    *gpuExecutor
	wholes   []sample.Point
	sections []sample.Series
	fastest  time.Duration // timing.Never if nothing ran
}

// noProfile is that of a subject with no device times.
var noProfile = profile{fastest: timing.Never}

func (p *gpuPart) profile(plan profilePlan) (profile, error) {
	if p.placed.Batch.Untimed {
		return noProfile, nil
	}
	defer timing.PauseCollector()()
	inflight := p.partSpec.harness.Inflight
	timed, err := p.record(gpu.WholeTimer, inflight)
	if err != nil {
		return noProfile, err
	}
	fastest, err := plan.warmUp(timed)
	if err != nil {
		return noProfile, err
	}
	prof := profile{fastest: min(fastest, plan.first)}
	long, transfers := prof.fastest >= timersAreFree, p.partSpec.route.Transfers() || p.partSpec.workload.Path == kernels.PathHost
	switch stall := p.device.info.TimersStall; {
	case !stall && (inflight > 1 || long && !transfers): // a frame loop reads its timers as it goes
		prof.sections, _, err = p.sampleSections(plan, prof.fastest, 1)
	case !stall && long: // transfers vary so much that sections add up only to the whole of their own executions
		prof.sections, prof.wholes, err = p.sampleSections(plan, prof.fastest, 3)
	default:
		prof.wholes, err = timing.Repeat(plan.until, func() (sample.Point, error) { return plan.watch.Once(timed) })
		if err == nil {
			prof.sections, _, err = p.sampleSections(plan, prof.fastest, 1)
		}
	}
	if prof.wholes == nil {
		prof.timed = timed
	}
	return prof, err
}

// warmUp returns the time of its fastest execution.
func (plan profilePlan) warmUp(e timing.Executor) (time.Duration, error) {
	points, err := timing.Repeat(timing.UntilSettled{Budget: plan.budget}, func() (sample.Point, error) { return plan.watch.Once(e) })
	return timing.Fastest(points...), err
}

// sampleSections times a plan's sections in at least fewest executions of their
// own, and returns the wholes of those too. A plan with no sections gives neither.
func (p *gpuPart) sampleSections(plan profilePlan, fastest time.Duration, fewest int) (series []sample.Series, wholes []sample.Point, err error) {
	e, err := p.record(gpu.SectionTimers, 1)
	if err != nil {
		return nil, nil, err
	}
	spans := e.recordings[0].Spans
	if len(spans) == 1 {
		return nil, nil, nil
	}
	if fastest < plan.budget { // a longer execution is its own warm-up
		if _, err := plan.warmUp(e); err != nil {
			return nil, nil, err
		}
	}
	sections := make([][]sample.Point, len(spans))
	wholes, err = timing.Repeat(timing.UntilPrecise{Fewest: fewest, Wanted: 5, Most: 5, Budget: plan.budget}, func() (sample.Point, error) {
		whole, err := plan.watch.Once(e)
		for i, span := range spans {
			if math.IsNaN(span.DeviceNs) {
				continue
			}
			section := whole
			section.HostNs, section.DeviceNs = math.NaN(), math.Round(span.DeviceNs)
			section.AtUs += float64(i) // a microsecond apart, so that a reader can put them in the plan's order
			sections[i] = append(sections[i], section)
		}
		return whole, err
	})
	for i, span := range spans {
		if i > 0 {
			series = append(series, sample.Series{Name: span.Path, Points: sections[i]})
		}
		recorded := plan.watch.HostWork(span.RecordNs)
		recorded[0].AtUs += float64(i) // likewise
		series = append(series, sample.Series{Name: path.Join(sample.HostRecord, span.Path), Points: recorded})
	}
	return series, wholes, err
}
