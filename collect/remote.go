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
	hungAt    map[sample.Case]uint64        // the size, by series
}

func newLearnt() *learnt {
	return &learnt{fullSpeed: map[gpu.Info]timing.FullSpeed{}, growth: map[sample.Case]timing.Growth{}, hungAt: map[sample.Case]uint64{}}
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

// newRemote returns a remote for work outside the rounds. It shares nothing that it learns, and drops what its children print.
func (r *Run) newRemote(device gpu.Info) *remote {
	return &remote{
		job:     protocol.Job{Settings: r.config.Settings, Device: device, Cores: r.cores, BuildDir: r.buildDir, Nonce: r.nonce},
		timeout: r.config.Timeout, learnt: newLearnt(), relay: func(gpu.Info, string) {},
	}
}

// An openError says that a child could not open the device.
type openError struct{ error }

func isOpenError(err error) bool {
	_, is := errors.AsType[openError](err)
	return is
}

// endsRound tells an error after which no task can run from a task's own.
func endsRound(ctx context.Context, err error) bool {
	return isOpenError(err) || err != nil && ctx.Err() != nil
}

// endsCase reports whether a task failed, was skipped or was omitted. cause is the error that it ended in, if any.
func endsCase(o protocol.Outcome, cause error) bool {
	return cause != nil || o.Mismatch != "" || o.Skipped != "" || o.Omitted
}

// do returns the task's own error, an openError, or the cause of ctx's end.
func (r *remote) do(ctx context.Context, t *task) (protocol.Outcome, error) {
	series := t.series()
	if size, hung := r.learnt.hungAt[series]; hung && t.Size > size && !t.Admitted {
		return protocol.Outcome{Skipped: "a smaller size hung"}, nil
	}
	t.Growth = r.learnt.growth[series]
	o, err := r.ask(ctx, protocol.Request{Measure: &t.Task}, t.hostBytes)
	if o.Growth != nil {
		r.learnt.growth[series] = o.Growth
	}
	if errors.Is(err, errHung) {
		r.learnt.hungAt[series] = t.Size
	}
	return o, err
}

// check admits a task and checks it thoroughly. It records only one that cannot
// run, since one that passes has no samples yet. An error ends the round.
func (r *remote) check(ctx context.Context, t *task, results *results) (runs bool, _ error) {
	checking := *t
	checking.CheckOnly = true
	outcome, cause := r.do(ctx, &checking)
	switch {
	case endsRound(ctx, cause):
		return false, cause
	case endsCase(outcome, cause):
		return false, results.record(t, int(r.job.Round), outcome, cause)
	}
	return true, nil
}

// ask is do for any request that has an outcome. Its references work on hostBytes.
func (r *remote) ask(ctx context.Context, request protocol.Request, hostBytes uint64) (protocol.Outcome, error) {
	if r.child == nil {
		if err := r.open(ctx); err != nil {
			return protocol.Outcome{}, openError{err}
		}
	}
	// A reference may sort all its bytes in one step, with no sign of progress.
	reply, err := r.child.ask(ctx, request, r.timeout+50*time.Duration(hostBytes))
	o := reply.Outcome
	r.learnt.passed = append(r.learnt.passed, o.Passed...)
	if err != nil {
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
