package collect

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"vkperf/collect/protocol"
	"vkperf/collect/sample"
	"vkperf/gpu"
	"vkperf/kernels"
)

const maxCases = 100_000 // on one device

// A task is a case, as the parent keeps it from round to round.
type task struct {
	protocol.Task
	hostBytes uint64 // that its reference works on
}

// A caseList holds one device's tasks, in order, and the cases that are skipped without asking it.
type caseList struct {
	run     *Run
	device  gpu.Info
	tasks   []*task
	skipped []sample.Fact
	seen    map[sample.Case]bool
}

func (r *Run) listCases(device gpu.Info) (*caseList, error) {
	l := &caseList{run: r, device: device, seen: map[sample.Case]bool{}}
	for _, w := range r.workloads.Measured {
		if !protocol.IsCPU(device) && w.Hash != nil && w.Hash(device.API) == "" {
			l.skip(sample.Case{Workload: w.Name}, "it has no source for "+string(device.API))
			continue
		}
		combinations, err := sweep(w, r.config.Params)
		if err != nil {
			return nil, err
		}
		for _, params := range combinations {
			for _, variant := range l.variants(w, params) {
				if err := l.addSizes(w, variant, l.paramsFor(w, variant, params)); err != nil {
					return nil, err
				}
			}
		}
	}
	return l, nil
}

var errTooManyCases = fmt.Errorf("the sizes and params make over %d cases for one device", maxCases)

func (l *caseList) variants(w *kernels.Workload, params sample.Params) []kernels.Variant {
	splits := w.Baseline != nil && !w.Baseline.Serial && l.run.cores > 1
	switch {
	case protocol.IsCPU(l.device) && w.Baseline == nil:
		return nil
	case protocol.IsCPU(l.device) && (splits || w.FromFile && l.run.cores > 1): // a serial baseline may start threads itself
		return []kernels.Variant{{Name: sample.OneCore}, {Name: sample.AllCores}}
	case protocol.IsCPU(l.device):
		return []kernels.Variant{{Name: sample.OneCore}}
	case w.Variants != nil:
		return w.Variants
	}
	variants := []kernels.Variant{{Name: sample.Resident}, {Name: sample.Roundtrip}}
	harness := protocol.HarnessOf(params)
	plain := !harness.ColdCache && harness.Inflight == 1
	if plain && l.run.cores > 1 && (w.UnitsPerFrame > 0 && splits || l.run.workloads.With != nil) {
		variants = append(variants, kernels.Variant{Name: sample.Mixed, Size: l.run.decidingSize(w)})
	}
	return variants
}

// paramsFor leaves out the params that mean nothing to a variant on this device.
func (l *caseList) paramsFor(w *kernels.Workload, variant kernels.Variant, params sample.Params) sample.Params {
	if protocol.IsCPU(l.device) {
		return protocol.CPUParams(w, params)
	}
	params = maps.Clone(params)
	delete(params, variant.Without)
	if l.device.API != gpu.OpenCL { // only its queues come in two kinds
		delete(params, sample.ParamQueue)
	}
	if timesOverhead(variant.Name) {
		for _, p := range protocol.HarnessParams {
			delete(params, p.Name)
		}
	}
	if variant.Name == sample.Mixed && l.run.workloads.With != nil {
		params[sample.ParamWith] = l.run.workloads.With.Name
	}
	return params
}

func timesOverhead(variant string) bool {
	return variant == sample.Empty || variant == sample.Noop || variant == sample.Chain
}

func (r *Run) sizesOf(w *kernels.Workload) []uint64 {
	if r.config.Sizes != nil {
		return r.config.Sizes
	}
	if r.config.Quick && w.QuickUpTo > 0 {
		return slices.DeleteFunc(slices.Clone(w.Sizes), func(size uint64) bool { return size > w.QuickUpTo })
	}
	return w.Sizes
}

// decidingSize is the size nearest to one frame's, or else the largest.
func (r *Run) decidingSize(w *kernels.Workload) uint64 {
	sizes := r.sizesOf(w)
	best := sizes[len(sizes)-1]
	distance := func(size uint64) float64 { return math.Abs(math.Log(float64(size) / float64(w.UnitsPerFrame))) }
	for _, size := range sizes {
		if w.UnitsPerFrame > 0 && distance(size) < distance(best) {
			best = size
		}
	}
	return best
}

func (l *caseList) addSizes(w *kernels.Workload, variant kernels.Variant, params sample.Params) error {
	sizes, deciding := l.run.sizesOf(w), l.run.decidingSize(w)
	if variant.Size != 0 {
		sizes = []uint64{variant.Size}
	}
	for _, size := range sizes {
		t := &task{}
		t.Case = sample.Case{Workload: w.Name, Params: params.String(), Variant: variant.Name, Size: size}
		t.Deciding = size == deciding && !timesOverhead(variant.Name) && (w.UnitsPerFrame > 0 || l.run.config.Sustain > 0)
		t.Optional = l.run.config.Sizes == nil && size > max(w.Essential, w.UnitsPerFrame, sizes[0]) && !t.Deciding
		if l.seen[t.Case] {
			continue
		}
		l.seen[t.Case] = true
		if len(l.seen) > maxCases {
			return errTooManyCases
		}
		if err := l.add(w, t, params); err != nil {
			return err
		}
	}
	return nil
}

// add asks the workload about a case, so that a mistake in the params ends the run before it begins.
func (l *caseList) add(w *kernels.Workload, t *task, params sample.Params) error {
	if w.Granule > 1 && t.Size%w.Granule != 0 {
		l.skip(t.Case, fmt.Sprintf("the size must be a multiple of %d", w.Granule))
		return nil
	}
	request := kernels.Request{Variant: t.Variant, Size: t.Size, Params: params}
	if !protocol.IsCPU(l.device) {
		request.Device = &l.device
	}
	batch, err := w.Batch(request)
	switch _, unsupported := errors.AsType[gpu.UnsupportedError](err); {
	case errors.Is(err, kernels.ErrMeaningless):
	case unsupported:
		l.skip(t.Case, err.Error())
	case err != nil:
		return err
	default:
		t.Case, t.hostBytes = l.locate(t.Case), batch.HostBytes
		l.tasks = append(l.tasks, t)
	}
	return nil
}

func (l *caseList) locate(c sample.Case) sample.Case {
	c.Run, c.Backend, c.Device = l.run.id, string(l.device.API), l.device.Name
	return c
}

func (l *caseList) skip(c sample.Case, reason string) {
	l.skipped = append(l.skipped, sample.Fact{Case: l.locate(c), Name: sample.FactSkipped, Value: reason})
}
