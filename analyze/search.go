package analyze

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

// A Search is what collect saw while it looked for a workload's best params on one device.
// Its times are brief, and chose the finalists. They show the space, and are no evidence for a verdict.
type Search struct {
	sample.Case                   // with the params that it left fixed, and the size that it timed
	Combinations, Allowed float64 // of the params' values: all, and those that meet the constraints
	Seconds               float64
	First                 string        // the params that it began with
	Names                 []string      // of the params, in the kernel file's order
	ConstantIDs           sample.Params // of those that are specialisation constants

	Trials  []Trial  // the fastest first, and then those with a fault
	Effects []Effect // the clear ones first, and then the greatest; none where the trials are too few to tell
	HeatMap *HeatMap // nil without Effects
}

// A Trial is one combination that a search tried.
type Trial struct {
	Params string
	Ns     float64 // NaN where it has a fault
	Fault  Fault   // empty for none
	Reason string
}

// A Fault is why a trial has no time.
type Fault string

// The faults of a trial.
const (
	Wrong       Fault = "wrong"
	Crashed     Fault = "crashed"
	NotCompiled Fault = "not-compiled"
	Unfit       Fault = "unfit"
)

var faultFacts = []struct {
	name  string
	fault Fault
}{{sample.FactTrialWrong, Wrong}, {sample.FactTrialCrashed, Crashed}, {sample.FactTrialNotCompiled, NotCompiled}, {sample.FactTrialUnfit, Unfit}}

// Covers reports whether a case is of the search's workload and device, with the params that it left fixed.
func (s *Search) Covers(c sample.Case) bool {
	return TargetOf(c) == TargetOf(s.Case) && c.Workload == s.Workload && IsSubset(s.Params, c.Params)
}

// Timed returns the trials that have a time.
func (s *Search) Timed() []Trial {
	return lists.Filter(s.Trials, func(t Trial) bool { return t.Fault == "" })
}

func (f *Facts) searches() (searches []*Search) {
	byCase := map[sample.Case]*Search{}
	keys := map[Job][]string{} // of the fixed params, which a workload's searches have in common
	for _, e := range f.byName[sample.FactSearchAllowed] {
		s := &Search{
			Case: e.Case, Allowed: f.Positive(e.Case, sample.FactSearchAllowed), Combinations: f.Positive(e.Case, sample.FactSearchCombinations),
			Seconds: f.Number(e.Case, sample.FactSearchSeconds), First: f.Value(e.Case, sample.FactSearchFirst),
			Names: strings.Fields(f.Value(e.Case, sample.FactSearchParams)), ConstantIDs: sample.ParseParams(f.Value(e.Case, sample.FactSearchConstants)),
		}
		searches, byCase[s.Case], keys[JobOf(s.Case)] = append(searches, s), s, nil
		for key := range sample.ParseParams(s.Params) {
			keys[JobOf(s.Case)] = append(keys[JobOf(s.Case)], key)
		}
	}
	seen := map[sample.Case]bool{}
	add := func(e *entry, t Trial) {
		of, params, fixed := e.Case, sample.ParseParams(e.Params), sample.Params{}
		for _, key := range keys[JobOf(of)] {
			fixed[key] = params[key]
		}
		of.Params, t.Params = fixed.String(), e.Params
		if s := byCase[of]; s != nil && !seen[e.Case] {
			s.Trials, seen[e.Case] = append(s.Trials, t), true
		}
	}
	for _, kind := range faultFacts { // these come first, since they void a time
		for _, e := range f.byName[kind.name] {
			add(e, Trial{Ns: nan, Fault: kind.fault, Reason: e.value})
		}
	}
	for _, e := range f.byName[sample.FactTrialNs] {
		if ns := ParseNumber(e.value); ns > 0 {
			add(e, Trial{Ns: ns})
		}
	}
	for _, s := range searches {
		slices.SortStableFunc(s.Trials, func(a, b Trial) int {
			return cmp.Or(FalseFirst(math.IsNaN(a.Ns), math.IsNaN(b.Ns)), cmp.Compare(a.Ns, b.Ns))
		})
		s.Effects = effectsOf(s.Timed(), s.Names)
		s.HeatMap = heatMapOf(s.Trials, s.Effects)
	}
	return searches
}
