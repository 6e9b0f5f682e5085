package collect

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"vkperf/collect/sample"
	"vkperf/gpu"
	"vkperf/kernels"
)

const (
	coldCache   = "cold"
	outOfOrder  = "out-of-order"
	maxInflight = 64
	maxCases    = 100_000 // on one device
)

// harnessParams apply to any workload that moves data, and appear only when the user gives them.
var harnessParams = []kernels.Param{
	{Name: sample.ParamCache, Values: []string{"warm", coldCache}, OnCPU: true},
	{Name: sample.ParamInflight, Open: true},
	{Name: sample.ParamQueue, Values: []string{"in-order", outOfOrder}},
}

// checkParams refuses a param that no workload has, or a value that one does not take.
func checkParams(given map[string][]string, workloads []*kernels.Workload) error {
	known := slices.Clone(harnessParams)
	for _, w := range workloads {
		known = append(known, w.Params...)
	}
	var names []string
	for _, p := range known {
		names = append(names, p.Name)
		for _, value := range given[p.Name] {
			if !p.Open && !slices.Contains(p.Values, value) {
				return fmt.Errorf("--param %s takes %s, not %q", p.Name, strings.Join(p.Values, ", "), value)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !slices.Contains(names, name) {
			slices.Sort(names)
			return fmt.Errorf("none of these workloads has the param %q: they take %s", name, strings.Join(slices.Compact(names), ", "))
		}
	}
	for _, value := range given[sample.ParamInflight] {
		if n, err := strconv.Atoi(value); err != nil || n < 1 || n > maxInflight {
			return fmt.Errorf("--param %s takes 1 to %d, not %q", sample.ParamInflight, maxInflight, value)
		}
	}
	return nil
}

// cpuParams keeps the params that change the CPU's work.
func cpuParams(w *kernels.Workload, params sample.Params) sample.Params {
	kept := sample.Params{}
	for _, p := range slices.Concat(w.Params, harnessParams) {
		if value, set := params[p.Name]; set && p.OnCPU {
			kept[p.Name] = value
		}
	}
	return kept
}

// A caseList is what one device will be asked, in order, and what it need not be.
type caseList struct {
	*Run
	device  gpu.Info
	tasks   []*task
	skipped []sample.Fact
	seen    map[sample.Case]bool
	pace    pace
}

func (r *Run) listCases(device gpu.Info) (*caseList, error) {
	l := &caseList{Run: r, device: device, seen: map[sample.Case]bool{}}
	for _, w := range r.measured {
		if !isCPU(device) && w.Hash != nil && w.Hash(device.API) == "" {
			l.skip(sample.Case{Workload: w.Name}, "it has no source for "+string(device.API))
			continue
		}
		sweep, err := r.sweep(w)
		if err != nil {
			return nil, err
		}
		for _, params := range sweep {
			for _, variant := range l.variants(w, params) {
				if err := l.addSizes(w, variant, l.paramsFor(w, variant, params)); err != nil {
					return nil, err
				}
			}
		}
	}
	return l, nil
}

// sweep gives every combination of a workload's params.
func (r *Run) sweep(w *kernels.Workload) ([]sample.Params, error) {
	combinations := []sample.Params{{}}
	for i, p := range slices.Concat(w.Params, harnessParams) {
		values := r.config.Params[p.Name]
		switch {
		case values != nil:
		case i >= len(w.Params):
			continue
		case p.Swept:
			values = p.Values
		default:
			values = p.Values[:1]
		}
		if len(combinations)*len(values) > maxCases {
			return nil, errTooManyCases
		}
		var wider []sample.Params
		for _, params := range combinations {
			for _, value := range values {
				wider = append(wider, maps.Clone(params))
				wider[len(wider)-1][p.Name] = value
			}
		}
		combinations = wider
	}
	return combinations, nil
}

var errTooManyCases = fmt.Errorf("the sizes and params make over %d cases for one device", maxCases)

func (l *caseList) variants(w *kernels.Workload, params sample.Params) []kernels.Variant {
	splits := w.Baseline != nil && !w.Baseline.Serial && l.cores > 1
	switch {
	case isCPU(l.device) && w.Baseline == nil:
		return nil
	case isCPU(l.device) && splits:
		return []kernels.Variant{{Name: sample.OneCore}, {Name: sample.AllCores}}
	case isCPU(l.device):
		return []kernels.Variant{{Name: sample.OneCore}}
	case w.Variants != nil:
		return w.Variants
	}
	variants := []kernels.Variant{{Name: sample.Resident}, {Name: sample.Roundtrip}}
	plain := params[sample.ParamCache] != coldCache && inflightOf(params) == 1
	if plain && l.cores > 1 && (w.UnitsPerFrame > 0 && splits || l.with != nil) {
		variants = append(variants, kernels.Variant{Name: sample.Mixed, Size: l.decidingSize(w)})
	}
	return variants
}

// paramsFor leaves out the params that mean nothing to a variant on this device.
func (l *caseList) paramsFor(w *kernels.Workload, variant kernels.Variant, params sample.Params) sample.Params {
	if isCPU(l.device) {
		return cpuParams(w, params)
	}
	params = maps.Clone(params)
	delete(params, variant.Without)
	if l.device.API != gpu.OpenCL { // only its queues come in two kinds
		delete(params, sample.ParamQueue)
	}
	if timesOverhead(variant.Name) {
		for _, p := range harnessParams {
			delete(params, p.Name)
		}
	}
	if variant.Name == sample.Mixed && l.with != nil {
		params[sample.ParamWith] = l.with.Name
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
	sizes, deciding := l.sizesOf(w), l.decidingSize(w)
	if variant.Size != 0 {
		sizes = []uint64{variant.Size}
	}
	for _, size := range sizes {
		t := &task{Case: sample.Case{Workload: w.Name, Params: params.String(), Variant: variant.Name, Size: size}}
		t.Deciding = size == deciding && !timesOverhead(variant.Name) && (w.UnitsPerFrame > 0 || l.config.Sustain > 0)
		t.Optional = l.config.Sizes == nil && size > max(w.Essential, w.UnitsPerFrame, sizes[0]) && !t.Deciding
		if l.seen[t.Case] {
			continue
		}
		if l.seen[t.Case] = true; len(l.seen) > maxCases {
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
	if !isCPU(l.device) {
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
	c.Run, c.Backend, c.Device = l.id, string(l.device.API), l.device.Name
	return c
}

func (l *caseList) skip(c sample.Case, reason string) {
	l.skipped = append(l.skipped, sample.Fact{Case: l.locate(c), Name: sample.FactSkipped, Value: reason})
}
