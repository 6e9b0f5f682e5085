package worker

import (
	"bytes"
	"errors"
	"runtime"
	"time"

	"vkperf/collect/host"
	"vkperf/collect/sample"
	"vkperf/collect/timing"
	"vkperf/collect/verify"
	"vkperf/gpu"
	"vkperf/kernels"
)

// threads says how a user's baseline is kept to the cores that its case names.
// The zero value leaves it alone.
type threads struct {
	own     bool        // it has been seen to work on threads of its own
	limit   func(n int) // the batch's LimitThreads
	cores   int         // how many it may use
	confine bool        // no other work shares the process, so all its threads can be bound
}

// hold applies the limits for calls from this goroutine, until release.
func (t threads) hold() (release func()) {
	if t.cores == 0 {
		return func() {}
	}
	runtime.LockOSThread()
	if t.limit != nil {
		t.limit(t.cores)
	}
	free := func() {}
	if t.confine {
		free = host.Confine(t.cores)
	}
	return func() {
		free()
		runtime.UnlockOSThread()
	}
}

func (t threads) facts() []sample.Fact {
	if !t.own {
		return nil
	}
	return []sample.Fact{sample.Number(sample.FactOwnThreads, float64(t.cores))}
}

// withThreads fits the cores' part to a baseline that may start threads. One that
// does is called once a batch, and gets the cores that the team would have had.
func (w *worker) withThreads(spec partSpec) (partSpec, error) {
	if !spec.workload.FromFile {
		return spec, nil
	}
	found, err := w.findThreads(spec)
	if err != nil || !found.own && spec.request.Variant != sample.OneCore {
		return spec, err
	}
	spec.threads = threads{own: found.own, limit: found.limit, cores: spec.layout.Workers, confine: w.device == nil}
	spec.layout.Workers, spec.layout.Unpinned = 1, true
	return spec, nil
}

// errOneCoreOnly leaves out the all-cores case of a baseline that can use only one.
var errOneCoreOnly = errors.New("the baseline is serial, and starts no threads")

func (w *worker) usesAllCores(spec partSpec) error {
	if spec.request.Variant != sample.AllCores || !spec.workload.Baseline.Serial {
		return nil
	}
	found, err := w.findThreads(spec)
	if err == nil && !found.own {
		return errOneCoreOnly
	}
	return err
}

// findThreads runs a baseline with all cores open to it, and watches who does the
// work. This comes before any limit, so a pool that counts the cores once finds them all.
func (w *worker) findThreads(spec partSpec) (found threads, err error) {
	key := checkKeyOf(spec)
	key.workers = 0
	if known, is := w.threads[key]; is {
		return known, nil
	}
	ready := func(batch *kernels.Batch, buffers []gpu.Buffer) (verify.Execution, error) {
		share, err := batch.CPU(verify.HostBytes(buffers), 1)
		found.limit = batch.LimitThreads
		return verify.Execution{Run: func() (_ time.Duration, err error) {
			defer threads{limit: found.limit, cores: w.job.Cores}.hold()()
			defer timing.PauseCollector()()
			restore := snapshotInPlace(batch, verify.HostBytes(buffers))
			found.own, err = host.UsesOtherThreads(func() {
				restore()
				share(0, func() {})
			})
			return 0, err
		}}, err
	}
	g, err := verify.NewGuarded(verify.Subject{Workload: spec.workload, Request: spec.request, Far: true, Ready: ready})
	if err != nil {
		return found, err
	}
	_, err = g.Run()
	w.threads[key] = found
	return found, errors.Join(err, g.Close())
}

// snapshotInPlace returns a function that puts back what the in-place buffers hold now.
// A baseline may be safe only on fresh input, as one that appends to a list is.
func snapshotInPlace(batch *kernels.Batch, buffers [][]byte) (restore func()) {
	kept := make([][]byte, len(buffers))
	for i, declared := range batch.Buffers {
		if declared.Role == kernels.InPlace {
			kept[i] = bytes.Clone(buffers[i])
		}
	}
	return func() {
		for i, data := range kept {
			copy(buffers[i], data)
		}
	}
}
