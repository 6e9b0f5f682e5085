package worker

import (
	"errors"
	"maps"
	"slices"

	"vkperf/collect/route"
	"vkperf/collect/sample"
	"vkperf/collect/verify"
)

// A raceCache is what the candidates of a search share: buffers that hold the input, and the right answer.
type raceCache struct {
	// verifier is not the worker's, since an output that has passed here must still meet the thorough check.
	verifier *verify.Verifier
	placed   map[answerKey]sharedData
	kernels  map[*compiledKernel]bool // of the candidates
}

type sharedData struct {
	*route.Data
	inputsUnchanged func() error
}

// candidateMargin keeps most of a candidate's stray accesses from harming those after it.
const candidateMargin = 256 << 10

// An answerKey is what decides an input and its right answer.
type answerKey struct {
	workload, params string
	size             uint64
}

func answerKeyOf(spec partSpec) answerKey {
	return answerKey{spec.workload.Name, sample.Params(spec.workload.AnswerParams(spec.request.Params)).String(), spec.request.Size}
}

func newRaceCache() *raceCache {
	return &raceCache{verifier: verify.New(nil), placed: map[answerKey]sharedData{}, kernels: map[*compiledKernel]bool{}}
}

// trimRaceCache frees the buffers that the next candidates cannot use, and now and then the kernels of those before.
func (w *worker) trimRaceCache(next []partSpec) error {
	const mostKernels = 64
	var errs []error
	for key, data := range w.raceCache.placed {
		if !slices.ContainsFunc(next, func(spec partSpec) bool { spec.request.Size = key.size; return answerKeyOf(spec) == key }) {
			errs = append(errs, data.Close())
			delete(w.raceCache.placed, key)
		}
	}
	if len(w.raceCache.kernels) > mostKernels {
		maps.DeleteFunc(w.device.compiled, func(_ kernelKey, k *compiledKernel) bool { return w.raceCache.kernels[k] })
		for k := range w.raceCache.kernels {
			errs = append(errs, k.kernel.Close())
		}
		clear(w.raceCache.kernels)
	}
	return errors.Join(errs...)
}

func (c *raceCache) refill() (err error) {
	for _, data := range c.placed {
		err = errors.Join(err, data.Refill())
	}
	return err
}

// setUpCandidate sets a candidate up on the buffers that it shares with the others.
func (w *worker) setUpCandidate(spec partSpec) (*gpuPart, error) {
	batch, err := spec.workload.Batch(spec.request)
	if err != nil {
		return nil, err
	}
	if err := w.device.canHold(batch, w.footprint(spec, batch).Device); err != nil {
		return nil, err
	}
	key := answerKeyOf(spec)
	if w.raceCache.placed[key].Data == nil {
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
		w.raceCache.placed[key] = sharedData{shared, unchanged}
	}
	lent, err := w.raceCache.placed[key].LendTo(batch)
	if err != nil {
		return nil, err
	}
	p, err := w.device.partOn(lent, spec)
	if err != nil {
		return nil, err
	}
	for _, k := range p.kernels {
		w.raceCache.kernels[k] = true
	}
	return p, nil
}
