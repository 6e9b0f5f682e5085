package worker

import (
	"math"

	"vkperf/collect/sample"
	"vkperf/collect/timing"
	"vkperf/gpu"
)

// A gpuExecutor submits a recorded plan and waits for it.
type gpuExecutor struct {
	before     []*gpu.Recording // run before each execution, outside the timed span
	restores   []gpu.HostCopy   // likewise
	accessNs   float64          // is added to each execution's time
	recordings []*gpu.Recording // of one plan; more than one keeps submits in flight
	inFlightNs float64          // the device's time for the last Execute, where submits stay in flight
	slice      timing.TimeSlice
}

func (e *gpuExecutor) Prepare() error {
	for _, restore := range e.restores {
		copy(restore.Dst, restore.Src)
	}
	for _, recording := range e.before {
		if err := recording.Run(); err != nil {
			return err
		}
	}
	e.slice.YieldIfOver()
	return nil
}

func (e *gpuExecutor) Execute() (int, error) {
	if len(e.recordings) > 1 {
		return e.executeInFlight()
	}
	if err := e.recordings[0].Submit(); err != nil {
		return 0, err
	}
	return 1, e.recordings[0].Wait()
}

// executeInFlight runs as a frame loop does: it waits only for the oldest submit,
// reads its timers, and submits it again. It starts and ends with nothing in flight.
func (e *gpuExecutor) executeInFlight() (int, error) {
	const laps = 8
	e.inFlightNs = 0
	for lap := range laps + 1 {
		for _, recording := range e.recordings {
			if lap > 0 {
				if err := recording.Wait(); err != nil {
					return 0, err
				}
				ns, err := finish(recording)
				if err != nil {
					return 0, err
				}
				e.inFlightNs += ns
			}
			if lap < laps {
				if err := recording.Submit(); err != nil {
					return 0, err
				}
			}
		}
	}
	return laps * len(e.recordings), nil
}

func (e *gpuExecutor) Finish(timed sample.Point) (_ sample.Point, err error) {
	deviceNs := e.inFlightNs
	if len(e.recordings) == 1 {
		deviceNs, err = finish(e.recordings[0])
	}
	timed.HostNs += e.accessNs * float64(timed.Reps)
	timed.DeviceNs = math.Round(deviceNs)
	return timed, err
}

// finish returns the device's time for an execution that has ended, or NaN without timers.
func finish(recording *gpu.Recording) (float64, error) {
	err := recording.Finish()
	if len(recording.Spans) == 0 {
		return math.NaN(), err
	}
	return recording.Spans[0].DeviceNs, err
}
