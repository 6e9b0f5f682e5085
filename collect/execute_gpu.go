package collect

import (
	"math"
	"runtime"
	"slices"
	"strconv"
	"time"

	"vkperf/collect/sample"
	"vkperf/gpu"
	"vkperf/kernels"
)

// gpuExecutor submits a rig's plan and waits for it.
type gpuExecutor struct {
	before     []*gpu.Recording // restore the input, evict the cache
	recordings []*gpu.Recording // more than one keeps submits in flight
	deviceNs   float64
	turn       turn
}

// plan gives a rig's steps, with the transfers of a round trip around them.
func (r *rig) plan(compile kernels.Compiler) (gpu.Plan, error) {
	plan, err := r.Plan(r.buffers, compile)
	plan.OutOfOrder = plan.OutOfOrder || r.request.Params[sample.ParamQueue] == outOfOrder
	if r.request.Variant != sample.Roundtrip {
		return plan, err
	}
	var upload, download []gpu.Step
	for i, declared := range r.Buffers {
		switch declared.Role {
		case kernels.In:
			upload = append(upload, gpu.Copy{Dst: r.buffers[i], Src: r.mirrors[i]})
		case kernels.InPlace:
			upload = append(upload, gpu.Copy{Dst: r.buffers[i], Src: r.pristine[i]})
			fallthrough
		case kernels.Out:
			download = append(download, gpu.Copy{Dst: r.mirrors[i], Src: r.buffers[i]})
		}
	}
	plan.Steps = []gpu.Step{
		gpu.Section{Name: "upload", Steps: upload}, gpu.Barrier{},
		gpu.Section{Name: "kernel", Steps: plan.Steps}, gpu.Barrier{},
		gpu.Section{Name: "download", Steps: download},
	}
	return plan, err
}

func (r *rig) record(plan gpu.Plan, timers gpu.Timers) (*gpu.Recording, error) {
	recording, err := gpu.Record(r.device, plan, timers)
	if err == nil {
		r.Add(recording.Close)
	}
	return recording, err
}

// gpuExecutor records plan. evict is nil for a warm cache.
func (r *rig) gpuExecutor(plan gpu.Plan, timers gpu.Timers, inflight int, evict *gpu.Recording) (*gpuExecutor, error) {
	e := &gpuExecutor{}
	var restore []gpu.Step
	for i, pristine := range r.pristine {
		if pristine != nil && r.mirrors[i] == nil {
			restore = append(restore, gpu.Copy{Dst: r.buffers[i], Src: pristine})
		}
	}
	if restore != nil {
		recording, err := r.record(gpu.Plan{Steps: restore}, gpu.NoTimers)
		if err != nil {
			return nil, err
		}
		e.before = append(e.before, recording)
	}
	if evict != nil {
		e.before = append(e.before, evict)
	}
	if inflight > 1 {
		if e.before != nil {
			return nil, gpu.Unsupported("submits cannot stay in flight when buffers are restored or the cache is evicted between them")
		}
		plan.Wait, plan.Steps = gpu.WaitFence, slices.Concat([]gpu.Step{gpu.Barrier{}}, plan.Steps)
	}
	for range inflight {
		recording, err := r.record(plan, timers)
		if err != nil {
			return nil, err
		}
		e.recordings = append(e.recordings, recording)
	}
	return e, nil
}

// inflightOf reads a param that the parent has checked.
func inflightOf(params sample.Params) int {
	n, _ := strconv.Atoi(params[sample.ParamInflight])
	return max(n, 1)
}

func (e *gpuExecutor) ready() error {
	for _, recording := range e.before {
		if err := recording.Run(); err != nil {
			return err
		}
	}
	if e.turn.over() {
		runtime.Gosched()
		e.turn.begin()
	}
	return nil
}

func (e *gpuExecutor) execute() (int, error) {
	if len(e.recordings) > 1 {
		return e.pipeline()
	}
	if err := e.recordings[0].Submit(); err != nil {
		return 0, err
	}
	return 1, e.recordings[0].Wait()
}

// pipeline runs as a frame loop does: it waits only for the oldest submit, reads
// its timers, and submits it again. It starts and ends with nothing in flight.
func (e *gpuExecutor) pipeline() (int, error) {
	const turns = 8
	e.deviceNs = 0
	for turn := range turns + 1 {
		for _, recording := range e.recordings {
			var err error
			if turn > 0 {
				if err = recording.Wait(); err == nil {
					err = e.finish(recording)
				}
			}
			if err == nil && turn < turns {
				err = recording.Submit()
			}
			if err != nil {
				return 0, err
			}
		}
	}
	return turns * len(e.recordings), nil
}

func (e *gpuExecutor) finish(recording *gpu.Recording) error {
	err := recording.Finish()
	if len(recording.Spans) == 0 {
		e.deviceNs = math.NaN()
	} else {
		e.deviceNs += recording.Spans[0].DeviceNs
	}
	return err
}

func (e *gpuExecutor) settle(time.Duration) (_ float64, err error) {
	if len(e.recordings) == 1 {
		e.deviceNs = 0
		err = e.finish(e.recordings[0])
	}
	return e.deviceNs, err
}
