package collect

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"vkperf/collect/protocol"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
	"vkperf/gpu"
	"vkperf/kernels"
)

const maxCases = 100_000 // on one device

var errTooManyCases = fmt.Errorf("the sizes and params make over %d cases for one device", maxCases)

// A caseList holds one device's tasks, in order, and the cases that are skipped without asking it.
type caseList struct {
	run      *Run
	device   gpu.Info
	tasks    []*task // the paced ones come last
	skipped  []sample.Fact
	unplaced []*unplaced // pipelines, until the first round has scouted them
	seen     map[sample.Case]bool

	roundsDone int
	next       int // the task that the current round has reached
}

func (r *Run) listCases(device gpu.Info) (*caseList, error) {
	l := &caseList{run: r, device: device, seen: map[sample.Case]bool{}}
	for _, w := range r.workloads.Measured {
		if w.Pipeline != nil {
			if err := l.addPipeline(w); err != nil {
				return nil, err
			}
			continue
		}
		if !protocol.IsCPU(device) && w.Hash != nil && w.Hash(device.API) == "" {
			l.skip(sample.Case{Workload: w.Name}, "it has no source for "+string(device.API))
			continue
		}
		combinations, err := r.combinations(w, device)
		if err != nil {
			return nil, err
		}
		listed := len(l.tasks)
		for _, params := range combinations {
			for _, variant := range l.variants(w, params) {
				if err := l.addSizes(w, variant, l.paramsFor(w, variant, params)); err != nil {
					return nil, err
				}
			}
		}
		if w.FromFile && !protocol.IsCPU(device) {
			for _, t := range l.tasks[listed:] {
				t.Rivals = len(combinations) - 1
			}
		}
		if r.config.SaveDir != "" {
			markSaved(l.tasks[listed:], spaceOf(w, r.config.Params))
		}
	}
	l.movePacedLast()
	return l, nil
}

// markSaved picks those of a workload's tasks whose right outputs are saved: at the
// deciding size, with the first combination of its own params that the constraints allow.
func markSaved(tasks []*task, own kernels.Space) {
	for _, first := range own.Spread(1) {
		for _, t := range tasks {
			t.Save = t.decides && t.Variant != sample.Mixed && t.hasValues(first)
		}
	}
}

// movePacedLast otherwise keeps the tasks' order. The GPU's clock then has to settle only once a round.
func (l *caseList) movePacedLast() {
	isPaced := func(t *task) bool { return t.FPS > 0 }
	paced := lists.Filter(l.tasks, isPaced)
	l.tasks = append(slices.DeleteFunc(l.tasks, isPaced), paced...)
}

func (l *caseList) variants(w *kernels.Workload, params sample.Params) []kernels.Variant {
	manyCores := l.run.cores > 1 && w.Baseline != nil
	splits := manyCores && !w.Baseline.Serial
	switch {
	case protocol.IsCPU(l.device) && w.Baseline == nil:
		return nil
	case protocol.IsCPU(l.device) && (splits || w.FromFile && manyCores): // a serial baseline may start threads itself
		return []kernels.Variant{{Name: sample.OneCore}, {Name: sample.AllCores}}
	case protocol.IsCPU(l.device):
		return []kernels.Variant{{Name: sample.OneCore}}
	case w.Variants != nil:
		return w.Variants
	}
	variants := []kernels.Variant{{Name: sample.Resident}, {Name: sample.Roundtrip}}
	if protocol.HarnessOf(params).OneAtATime() && l.run.cores > 1 && (w.UnitsPerFrame > 0 && splits || l.run.workloads.With != nil) {
		variants = append(variants, kernels.Variant{Name: sample.Mixed, Size: l.run.config.decidingSize(w)})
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

func (l *caseList) addSizes(w *kernels.Workload, variant kernels.Variant, params sample.Params) error {
	config := l.run.config
	sizes, deciding := config.sizesOf(w), config.decidingSize(w)
	if variant.Size != 0 {
		sizes = []uint64{variant.Size}
	}
	for _, size := range sizes {
		t := &task{workload: w, plain: l.locate(sample.Case{Workload: w.Name, Params: params.String(), Variant: variant.Name, Size: size})}
		t.Case, t.decides = t.plain, size == deciding
		t.Deciding = size == deciding && !timesOverhead(variant.Name) && (w.UnitsPerFrame > 0 || config.Sustain > 0)
		t.DefaultOnly = !config.namesSizes() && size > max(w.Essential, config.frameSize(w), sizes[0]) && !t.Deciding
		t.Optional, t.MayNotCompile = t.DefaultOnly, w.FromFile && w.Params != nil
		if l.seen[t.Case] {
			continue
		}
		l.seen[t.Case] = true
		if err := l.add(t, params); err != nil {
			return err
		}
		if len(l.tasks)+len(l.skipped) > maxCases {
			return errTooManyCases
		}
	}
	return nil
}

// add asks the workload about a plain case, so that a mistake in the params ends the run before it begins.
func (l *caseList) add(t *task, params sample.Params) error {
	if granule := t.workload.Granule; granule > 1 && t.Size%granule != 0 {
		l.skip(t.Case, fmt.Sprintf("the size must be a multiple of %d", granule))
		return nil
	}
	request := kernels.Request{Variant: t.Variant, Size: t.Size, Params: params}
	if !protocol.IsCPU(l.device) {
		request.Device = &l.device
	}
	batch, err := t.workload.Batch(request)
	switch _, unsupported := errors.AsType[gpu.UnsupportedError](err); {
	case errors.Is(err, kernels.ErrMeaningless):
	case unsupported:
		l.skip(t.Case, err.Error())
	case err != nil:
		return err
	default:
		t.hostBytes = batch.HostBytes
		l.addWays(t, protocol.HarnessOf(params))
	}
	return nil
}

// addWays adds a plain case, then its other ways of running, and those that are paced.
func (l *caseList) addWays(plain *task, harness protocol.Harness) {
	config, w := l.run.config, plain.workload
	var ways []protocol.Way
	var bestOf sample.Case
	if !protocol.IsCPU(l.device) {
		var forced bool
		ways, forced = forcedWays(w, plain.Variant, l.device, config.Params)
		switch {
		case forced:
		case plain.Variant == sample.Chain && l.device.Graphs:
			ways = []protocol.Way{{Submit: protocol.Submit{Graph: true}}}
		case w.Variants == nil && harness.OneAtATime() && !config.VerifyOnly:
			bestOf = scoutedFor(plain.Case)
		}
	}
	inWays := func(fps float64) (tasks []*task) {
		if bestOf != (sample.Case{}) {
			best := plain.inWay(protocol.Way{}, fps)
			best.bestOf = bestOf
			return []*task{best}
		}
		for _, way := range ways {
			tasks = append(tasks, plain.inWay(way, fps))
		}
		return tasks
	}
	l.tasks = append(append(l.tasks, plain), inWays(0)...)
	if plain.Variant == sample.Mixed || timesOverhead(plain.Variant) || !harness.OneAtATime() {
		return
	}
	for _, fps := range config.frameRates(w, plain.Size) {
		paced := inWays(fps)
		if paced == nil {
			paced = []*task{plain.inWay(protocol.Way{}, fps)}
		}
		l.tasks = append(l.tasks, paced...)
	}
}

func (l *caseList) locate(c sample.Case) sample.Case {
	c.Run, c.Backend, c.Device = l.run.id, string(l.device.API), l.device.Name
	return c
}

func (l *caseList) skip(c sample.Case, reason string) {
	l.skipped = append(l.skipped, sample.Fact{Case: l.locate(c), Name: sample.FactSkipped, Value: reason})
}
