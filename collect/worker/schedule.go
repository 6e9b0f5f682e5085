package worker

import (
	"time"

	"vkperf/collect/protocol"
	"vkperf/collect/sample"
	"vkperf/collect/timing"
)

// scheduleFor says when a task's executions happen. p is its first part, whose first execution took first.
func (w *worker) scheduleFor(t protocol.Task, p part, first time.Duration, prof profile) timing.Schedule {
	if t.FPS > 0 {
		return w.pacedSchedule(t, p)
	}
	burst := timing.BackToBack{WarmUp: w.warmUpRule(t, prof), Until: w.burstRule(t), Prepares: p.prepares()}
	if t.Variant == sample.AllCores && t.Deciding && p.spec().workload.UnitsPerFrame > 0 {
		burst.Window = w.effort.window // as in the mixed case that it is compared with
	}
	settings := w.job.Settings
	switch {
	case t.Deciding && settings.Sustain > 0:
		return timing.Sustained{Burst: burst, Length: settings.Sustain}
	case w.device == nil && first > w.effort.slowest && settings.Iters == 0 && settings.Warmup < 0:
		// So long an execution is warm after the one that was verified, and varies less than rounds do.
		burst.WarmUp, burst.Until = timing.Exactly(0), timing.Exactly(1)
	}
	return burst
}

// pacedSchedule runs frames until the GPU's clock has settled, and only then samples them.
func (w *worker) pacedSchedule(t protocol.Task, p part) timing.Paced {
	const fewestFrames = 3
	warmUp, length := timing.Exactly(2), w.effort.pacing/time.Duration(min(1+t.Rivals, 2))
	switch t.Variant { // a pipeline has a case for each of several placements
	case sample.Pipeline:
		warmUp, length = 1, length*7/10
	case sample.Steps:
		warmUp, length = 1, length*4/10
	}
	until := timing.Rule(timing.Both{timing.Exactly(fewestFrames), timing.Lasting(length)})
	settings := w.job.Settings
	if settings.Warmup >= 0 {
		warmUp = timing.Exactly(settings.Warmup)
	}
	if settings.Iters > 0 {
		until = timing.Exactly(settings.Iters)
	}
	return timing.Paced{
		Period: time.Duration(float64(time.Second) / t.FPS), Produce: p.data().Producer(),
		WarmUp: timing.Both{warmUp, timing.Lasting(w.device.untilClockSettles())}, Until: until,
	}
}

// warmUpRule gives longer to a process's first case. So it does to the floor,
// whose last few percent settle only after some thousand submits.
func (w *worker) warmUpRule(t protocol.Task, prof profile) timing.Rule {
	switch sampling := w.effort.sampling; {
	case w.job.Settings.Warmup >= 0:
		return timing.Exactly(w.job.Settings.Warmup)
	case !w.sampled || t.Variant == sample.Noop:
		return timing.UntilSettled{Least: 3 * sampling, Budget: 6 * sampling}
	case prof.fastest != timing.Never && prof.fastest > sampling: // the executions with timers, just now, have been enough
		return timing.Exactly(0)
	default:
		return timing.UntilSettled{Budget: sampling / 2}
	}
}

// burstRule ends the samples of a case that is not sustained.
func (w *worker) burstRule(t protocol.Task) timing.Rule {
	switch {
	case w.job.Settings.Iters > 0:
		return timing.Exactly(w.job.Settings.Iters)
	case t.Placed != nil && !t.Deciding:
		return timing.UntilPrecise{Fewest: 5, Wanted: 20, Most: 40, Budget: 2 * w.effort.sampling}
	case t.Deciding, t.Variant == sample.Noop: // their tails are reported too
		return timing.UntilPrecise{Fewest: 3, Wanted: 200, Most: 400, Budget: 4 * w.effort.sampling}
	}
	return timing.UntilPrecise{Fewest: 3, Wanted: 20, Most: 100, Budget: w.effort.sampling}
}
