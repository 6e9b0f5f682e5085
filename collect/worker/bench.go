package worker

import (
	"errors"
	"maps"
	"slices"
	"time"

	"vkperf/collect/protocol"
	"vkperf/collect/route"
	"vkperf/collect/sample"
	"vkperf/collect/timing"
	"vkperf/collect/verify"
	"vkperf/gpu"
	"vkperf/kernels"
)

// A bench is what the candidates of a search share: buffers that hold the input, and the right answer.
type bench struct {
	// verifier is not the worker's, since an output that has passed here must still meet the thorough check.
	verifier *verify.Verifier
	placed   map[benchKey]*route.Data
	kernels  map[*compiledKernel]bool // of the candidates
}

// A benchKey is what decides an input and its right answer.
type benchKey struct {
	workload, params string
	size             uint64
}

func benchKeyOf(spec partSpec) benchKey {
	return benchKey{spec.workload.Name, sample.Params(spec.workload.AnswerParams(spec.request.Params)).String(), spec.request.Size}
}

// race verifies some combinations of a task's params, and times them briefly, by turns.
func (w *worker) race(t protocol.Task) (protocol.Outcome, error) {
	if w.bench == nil {
		w.bench = &bench{verifier: verify.New(nil), placed: map[benchKey]*route.Data{}, kernels: map[*compiledKernel]bool{}}
	}
	var specs []partSpec
	for _, t.Params = range t.Race.Params {
		specs = append(specs, w.specsFor(t)[0])
	}
	err := w.clearBench(specs)
	var ns []float64
	if err == nil {
		ns, err = w.raceOnce(t, specs)
	}
	// An earlier candidate may have changed the input, and so may this one.
	if _, wrong := errors.AsType[verify.Mismatch](err); wrong {
		err = w.bench.refill()
		if err == nil {
			ns, err = w.raceOnce(t, specs)
		}
	}
	if mistake, is := errors.AsType[kernels.Mistake](err); is { // the kernel file cannot work with these values
		err = gpu.UnsupportedError(mistake)
	}
	o := protocol.Outcome{TrialNs: ns, FullSpeed: w.device.fullSpeed()}
	return settle(t, o, err)
}

// clearBench frees the buffers that the next candidates cannot use, and now and then the kernels of those before.
func (w *worker) clearBench(next []partSpec) error {
	const mostKernels = 64
	var errs []error
	for key, data := range w.bench.placed {
		if !slices.ContainsFunc(next, func(spec partSpec) bool { spec.request.Size = key.size; return benchKeyOf(spec) == key }) {
			errs = append(errs, data.Close())
			delete(w.bench.placed, key)
		}
	}
	if len(w.bench.kernels) > mostKernels {
		maps.DeleteFunc(w.device.compiled, func(_ kernelKey, k *compiledKernel) bool { return w.bench.kernels[k] })
		for k := range w.bench.kernels {
			errs = append(errs, k.kernel.Close())
		}
		clear(w.bench.kernels)
	}
	return errors.Join(errs...)
}

func (b *bench) refill() (err error) {
	for _, data := range b.placed {
		err = errors.Join(err, data.Refill())
	}
	return err
}

func (w *worker) raceOnce(t protocol.Task, specs []partSpec) (ns []float64, err error) {
	var parts []*gpuPart
	for _, spec := range specs {
		if err := w.workUpTo(t, spec); err != nil {
			return nil, err
		}
		p, failure := w.onBench(spec)
		if failure != nil {
			return nil, failure
		}
		defer func() { err = closeUnlessBroken(p, err) }()
		first, failure := w.verifiedOnBench(p)
		if failure != nil {
			return nil, failure
		}
		parts, ns = append(parts, p), append(ns, float64(first))
	}
	if w.job.Settings.VerifyOnly {
		return ns, nil
	}
	ns, err = w.timeByTurns(t, parts)
	if err != nil {
		return nil, err
	}
	// The last to run is verified again, since a kernel may be right only the first time.
	last := parts[len(parts)-1]
	return ns, w.bench.verifier.Outputs(last.partSpec.workload, last.partSpec.request, last.placed, verify.FirstMarker)
}

// workUpTo admits a candidate by way of smaller sizes, and gives it up at one that shows it to be hopeless.
func (w *worker) workUpTo(t protocol.Task, spec partSpec) error {
	if t.Admitted {
		return nil
	}
	if !w.job.Settings.VerifyOnly {
		if err := w.device.findFullSpeed(); err != nil {
			return err
		}
	}
	hopeless := max(10*t.Race.BestNs, float64(250*time.Millisecond))
	_, err := w.rampUp(t, spec, func(smaller partSpec) (time.Duration, error) {
		p, err := w.onBench(smaller)
		if err != nil {
			return 0, err
		}
		took, err := betterOfTwo(func() (time.Duration, error) { return executeOnce(w.watch, p) })
		if err == nil && float64(took) > hopeless {
			err = gpu.Unsupported("it was given up, since size %d already took %v", smaller.request.Size, threeDigits(took))
		}
		return took, closeUnlessBroken(p, err)
	})
	return err
}

// onBench sets a candidate up on the buffers that it shares with the others.
func (w *worker) onBench(spec partSpec) (*gpuPart, error) {
	batch, err := spec.workload.Batch(spec.request)
	if err != nil {
		return nil, err
	}
	if err := w.device.canHold(batch, w.footprint(spec, batch).Device); err != nil {
		return nil, err
	}
	key := benchKeyOf(spec)
	if w.bench.placed[key] == nil {
		if err := w.fitsMemory([]partSpec{spec}, false); err != nil {
			return nil, err
		}
		shared, err := spec.route.Place(spec.workload, spec.request, w.device.Device)
		if err != nil {
			return nil, err
		}
		w.bench.placed[key] = shared
	}
	lent, err := w.bench.placed[key].LendTo(batch)
	if err != nil {
		return nil, err
	}
	p, err := w.device.partOn(lent, spec)
	if err != nil {
		return nil, err
	}
	for _, k := range p.kernels {
		w.bench.kernels[k] = true
	}
	return p, nil
}

// verifiedOnBench returns the time of the execution that it verifies.
func (w *worker) verifiedOnBench(p *gpuPart) (time.Duration, error) {
	if err := p.placed.Mark(verify.FirstMarker); err != nil {
		return 0, err
	}
	took, err := executeOnce(w.watch, p)
	if err != nil {
		return 0, err
	}
	return took, w.bench.verifier.Outputs(p.partSpec.workload, p.partSpec.request, p.placed, verify.FirstMarker)
}

// timeByTurns returns each part's median. On hardware it polls, since a blocking wait varies by more than good candidates differ.
func (w *worker) timeByTurns(t protocol.Task, parts []*gpuPart) (ns []float64, err error) {
	var submit protocol.Submit
	if w.device.hasClock() {
		submit.Wait = gpu.WaitPoll
	}
	executors := make([]timing.Executor, len(parts))
	for i, p := range parts {
		executors[i], err = p.recordAs(submit, gpu.NoTimers, 1)
		if err != nil {
			return nil, err
		}
	}
	if err := w.device.wake(); err != nil {
		return nil, err
	}
	defer timing.PauseCollector()()
	points, err := w.raceSchedule(*t.Race).Sample(w.watch, executors)
	if err != nil {
		return nil, err
	}
	for _, of := range points {
		ns = append(ns, median(of))
	}
	return ns, nil
}

// raceSchedule drops a clear loser after three samples, and gives the leaders many where they meet.
func (w *worker) raceSchedule(race protocol.Race) timing.Alternating {
	budget := w.effort.sampling
	schedule := timing.Alternating{
		WarmUp: timing.UntilBeaten{Ns: race.BestNs, Or: timing.UntilSettled{Budget: budget / 4}}, Streak: 1,
		Until: timing.Both{timing.Exactly(3), timing.UntilBeaten{Ns: race.BestNs, Or: timing.UntilPrecise{Wanted: 20, Most: 40, Budget: budget}}},
	}
	if len(race.Params) > 1 {
		schedule.Until = timing.UntilPrecise{Fewest: 5, Wanted: 200, Most: 200, Budget: 40 * budget}
	}
	return schedule
}
