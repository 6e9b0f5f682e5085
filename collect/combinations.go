package collect

import (
	"fmt"
	"maps"
	"slices"

	"vkperf/collect/protocol"
	"vkperf/collect/sample"
	"vkperf/gpu"
	"vkperf/kernels"
)

// spaceOf gives the values that a run asks for, of a workload's own params.
func spaceOf(w *kernels.Workload, given map[string][]string) kernels.Space {
	values := map[string][]string{}
	for _, p := range w.Params {
		values[p.Name] = takenValues(p, given)
		if len(values[p.Name]) == 0 && !p.Swept {
			values[p.Name] = p.Values[:1]
		}
	}
	return w.Space().With(values)
}

// A group is the combinations of a workload's params that are rivals, so that the best may stand for all.
type group struct {
	kernels.Space
	fixed sample.Params // the values that they have in common
}

// groupsOf divides a workload's combinations by the params whose every value is to be measured:
// those that --param names, and those that may change the work, unless they are many.
func groupsOf(w *kernels.Workload, given map[string][]string) (groups []group, _ error) {
	whole := spaceOf(w, given)
	named := func(p kernels.Param) bool { return !w.FromFile || len(given[p.Name]) > 0 }
	seenByCPU := kernels.Space{Params: slices.DeleteFunc(slices.Clone(whole.Params), func(p kernels.Param) bool { return !p.OnCPU || named(p) })}
	kept := kernels.Space{Params: slices.DeleteFunc(slices.Clone(whole.Params), func(p kernels.Param) bool {
		return !named(p) && (!p.OnCPU || seenByCPU.Size() > kernels.FewCombinations)
	})}
	if kept.Size() > maxCases || whole.Size() > kernels.MaxCombinations {
		return nil, errTooManyCases
	}
	for number := range kept.Size() {
		g, values := group{fixed: kept.At(number)}, map[string][]string{}
		for name, value := range g.fixed {
			values[name] = []string{value}
		}
		g.Space = whole.With(values)
		groups = append(groups, g)
	}
	return groups, nil
}

// few returns a group's allowed combinations where they are all to be measured. Where it is to be searched, it returns the first.
func (g group) few() (combinations []sample.Params, searched bool) {
	for _, params := range g.Spread(kernels.FewCombinations + 1) {
		combinations = append(combinations, params)
	}
	if len(combinations) > kernels.FewCombinations {
		return combinations[:1], true
	}
	return combinations, false
}

// A finalist is a combination that a search on a device has chosen for the rounds.
type finalist struct {
	device   gpu.Info
	workload string
	params   sample.Params
}

// combinations lists the params with which a workload is measured on a device: its own, and the harness's
// that are given. A group that is searched has its finalists, and until there are any, its first values.
func (r *Run) combinations(w *kernels.Workload, device gpu.Info) (all []sample.Params, _ error) {
	groups, err := groupsOf(w, r.config.Params)
	if err != nil {
		return nil, err
	}
	harness := kernels.Space{Params: slices.DeleteFunc(slices.Clone(protocol.HarnessParams), func(p kernels.Param) bool {
		return r.config.Params[p.Name] == nil
	})}.With(r.config.Params)
	for _, g := range groups {
		combinations, _ := g.few()
		if finalists := r.finalistsOf(w, g, device); finalists != nil {
			combinations = finalists
		}
		for _, own := range combinations {
			for number := range harness.Size() {
				params := harness.At(number)
				maps.Copy(params, own)
				all = append(all, params)
			}
		}
		if len(all) > maxCases {
			return nil, errTooManyCases
		}
	}
	return all, nil
}

// finalistsOf gives the CPU those of every GPU.
func (r *Run) finalistsOf(w *kernels.Workload, g group, device gpu.Info) (chosen []sample.Params) {
	for _, f := range r.finalists {
		if f.workload == w.Name && (f.device == device || protocol.IsCPU(device)) && g.fixed.SubsetOf(f.params) {
			chosen = append(chosen, f.params)
		}
	}
	return chosen
}

// checkConstraints refuses a value of --param that would not be measured at all.
func checkConstraints(w *kernels.Workload, given map[string][]string) error {
	space := spaceOf(w, given)
	if w.Constraints == nil || space.Size() > kernels.MaxCombinations {
		return nil
	}
	for _, p := range w.Params {
		for _, value := range given[p.Name] {
			if space.With(map[string][]string{p.Name: {value}}).Spread(1) == nil {
				return fmt.Errorf("--param %s=%s: the constraints of %s rule out every combination that has it", p.Name, value, w.Name)
			}
		}
	}
	return nil
}
