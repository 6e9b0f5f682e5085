package collect

import (
	"context"
	"errors"
	"time"

	"vkperf/collect/protocol"
	"vkperf/collect/sample"
	"vkperf/collect/timing"
	"vkperf/collect/verify"
	"vkperf/gpu"
)

// learnt is what children have found out, for the tasks and children after them.
type learnt struct {
	passed    []verify.Pass
	fullSpeed map[gpu.Info]timing.FullSpeed
	growth    map[sample.Case]timing.Growth // by series
	hung      map[sample.Case]bool          // by series
}

func newLearnt() *learnt {
	return &learnt{fullSpeed: map[gpu.Info]timing.FullSpeed{}, growth: map[sample.Case]timing.Growth{}, hung: map[sample.Case]bool{}}
}

// seriesOf is a case without its size. A mixed case's GPU runs the resident series.
func seriesOf(c sample.Case) sample.Case {
	c.Size = 0
	if c.Variant == sample.Mixed {
		c.Variant = sample.Resident
	}
	return c
}

// A remote runs tasks on one device in one round. It uses one child, and starts
// another after each task that ends in an error.
type remote struct {
	job     protocol.Job
	timeout time.Duration
	learnt  *learnt
	relay   func(device gpu.Info, printed string)
	child   *child // nil until it is needed
}

// An openError says that a child could not open the device.
type openError struct{ error }

// do returns the task's own error, an openError, or the cause of ctx's end.
func (r *remote) do(ctx context.Context, t *task) (protocol.Outcome, error) {
	if r.child == nil {
		if err := r.open(ctx); err != nil {
			return protocol.Outcome{}, openError{err}
		}
	}
	series := seriesOf(t.Case)
	t.Growth = r.learnt.growth[series]
	// A reference may sort all its bytes in one step, with no sign of progress.
	reply, err := r.child.ask(ctx, protocol.Request{Measure: &t.Task}, r.timeout+50*time.Duration(t.hostBytes))
	o := reply.Outcome
	r.learnt.passed = append(r.learnt.passed, o.Passed...)
	if o.Growth != nil {
		r.learnt.growth[series] = o.Growth
	}
	if err != nil {
		r.learnt.hung[series] = errors.Is(err, errHung)
		r.stop()
		return o, err
	}
	r.learnt.fullSpeed[r.job.Device] = o.FullSpeed
	return o, nil
}

func (r *remote) open(ctx context.Context) (err error) {
	r.child, err = startChild()
	if err != nil {
		return err
	}
	job := r.job
	job.Passed, job.FullSpeed = r.learnt.passed, r.learnt.fullSpeed[job.Device]
	_, err = r.child.ask(ctx, protocol.Request{Open: &job}, max(r.timeout, DefaultTimeout/4))
	if err != nil {
		r.stop()
	}
	return err
}

func (r *remote) stop() {
	if r.child != nil {
		r.relay(r.job.Device, r.child.stop())
		r.child = nil
	}
}
