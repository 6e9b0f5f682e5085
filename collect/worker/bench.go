package worker

import (
	"errors"
	"maps"
	"slices"

	"vkperf/collect/route"
	"vkperf/collect/sample"
	"vkperf/collect/verify"
)

// A bench is what the candidates of a search share: buffers that hold the input, and the right answer.
type bench struct {
	// verifier is not the worker's, since an output that has passed here must still meet the thorough check.
	verifier *verify.Verifier
	placed   map[benchKey]sharedData
	kernels  map[*compiledKernel]bool // of the candidates
}

type sharedData struct {
	*route.Data
	inputsUnchanged func() error
}

// benchMargin keeps most of a candidate's stray accesses from harming those after it.
const benchMargin = 256 << 10

// A benchKey is what decides an input and its right answer.
type benchKey struct {
	workload, params string
	size             uint64
}

func benchKeyOf(spec partSpec) benchKey {
	return benchKey{spec.workload.Name, sample.Params(spec.workload.AnswerParams(spec.request.Params)).String(), spec.request.Size}
}

func newBench() *bench {
	return &bench{verifier: verify.New(nil), placed: map[benchKey]sharedData{}, kernels: map[*compiledKernel]bool{}}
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
	if w.bench.placed[key].Data == nil {
		if err := w.fitsMemory([]partSpec{spec}, false); err != nil {
			return nil, err
		}
		shared, err := spec.route.Place(spec.workload, spec.request, w.device.Device)
		if err != nil {
			return nil, err
		}
		unchanged, err := verify.WatchInputs(spec.request, shared)
		if err != nil {
			return nil, err
		}
		w.bench.placed[key] = sharedData{shared, unchanged}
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
