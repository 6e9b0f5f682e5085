package worker

import (
	"errors"
	"slices"

	"vkperf/collect/host"
	"vkperf/collect/sample"
	"vkperf/collect/timing"
)

// overlapped is a pipeline with a frame in each of its segments, so that the
// cores work on some frames while the GPU works on others. Each has buffers of its own.
type overlapped []*pipelinePart

func (o overlapped) parts() (parts []part) {
	for _, p := range o {
		parts = append(parts, p)
	}
	return parts
}

func (o overlapped) profile(profilePlan) (profile, error) { return noProfile, nil }

func (o overlapped) Close() (err error) {
	for _, p := range o {
		err = errors.Join(err, p.Close())
	}
	return err
}

// sample fills the pipeline first and drains it afterwards, so that every frame that was begun can be verified.
func (o overlapped) sample(watch timing.Stopwatch, schedule timing.Schedule, _ profile) (s sampled, _ error) {
	err := o[0].withTeam(func(team *host.Team) error {
		e := &overlapExecutor{frames: o, team: team, segments: make([]int, len(o))}
		allButOne := func() error {
			_, err := timing.Repeat(timing.Exactly(len(o)-1), func() (sample.Point, error) { return watch.Once(e) })
			return err
		}
		if err := allButOne(); err != nil {
			return err
		}
		samples, err := schedule.Sample(watch, e)
		if err != nil {
			return err
		}
		s, e.draining = wholeSeries(samples, o[0].hostAccessNs()), true
		return allButOne()
	})
	return s, err
}

// An overlapExecutor's execution takes every frame one segment further. One frame begins in it, and one ends.
type overlapExecutor struct {
	frames   overlapped
	team     *host.Team
	segments []int // the next of each frame; 0 for one that is not under way
	next     int   // the frame that begins next
	draining bool  // no frame begins
	due      []action
	slice    timing.TimeSlice
}

func (e *overlapExecutor) Prepare() error {
	e.slice.YieldIfOver()
	beginning := e.next
	e.next, e.due = (e.next+1)%len(e.frames), e.due[:0]
	for i, frame := range e.frames {
		if e.segments[i] == 0 && (i != beginning || e.draining) {
			continue
		}
		for _, a := range frame.actions {
			switch {
			case a.segment != e.segments[i]:
			case a.recording != nil: // the GPU must have all its work before the cores begin theirs
				e.due = slices.Insert(e.due, 0, a)
			default:
				e.due = append(e.due, a)
			}
		}
		e.segments[i] = (e.segments[i] + 1) % len(e.frames)
		frame.laps.Start()
	}
	if e.draining {
		return nil
	}
	return e.frames[beginning].restoreInputs()
}

func (e *overlapExecutor) Execute() (int, error) {
	for _, a := range e.due {
		if err := a.begin(e.team); err != nil {
			return 0, err
		}
	}
	for _, a := range e.due {
		if a.recording == nil {
			break
		}
		if err := a.recording.Wait(); err != nil {
			return 0, err
		}
	}
	return 1, nil
}

func (e *overlapExecutor) Finish(timed sample.Point) (sample.Point, error) {
	timed.HostNs += e.frames[0].hostAccessNs()
	return timed, finishAll(e.due)
}
