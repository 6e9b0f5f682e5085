package analyze

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"vkperf/collect/sample"
)

// An Effect is how much one param matters.
type Effect struct {
	Param       string
	Best, Worst string  // of its values
	Factor      float64 // the time with the worst over that with the best, while the other params stay the same
	Clear       bool    // it explains more of the times than chance would
}

// A factor is one param in a model that explains a time's logarithm as a sum, with a term for each value.
type factor struct {
	param  string
	trials map[string][]int // by value
	terms  map[string]float64
}

// effectsOf fits all params at once. A search tries good values together, so a plain mean would credit one with another's gain.
func effectsOf(timed []Trial, names []string) (effects []Effect) {
	const trialsPerTerm, level = 2, 0.01
	factors, terms := factorsOf(timed, names)
	if len(timed) < trialsPerTerm*terms && len(factors) > 1 {
		return nil
	}
	without := make([]float64, len(factors))
	for i := range factors {
		without[i] = fit(timed, slices.Delete(slices.Clone(factors), i, i+1))
	}
	unexplained, freedom := fit(timed, factors), float64(len(timed)-terms-1)
	for i, f := range factors {
		values := slices.SortedFunc(maps.Keys(f.terms), func(a, b string) int { return cmp.Or(cmp.Compare(f.terms[a], f.terms[b]), compareValues(a, b)) })
		best, worst := values[0], values[len(values)-1]
		e := Effect{f.param, best, worst, math.Exp(f.terms[worst] - f.terms[best]), true}
		if own := float64(len(values) - 1); freedom > 0 { // a lone param's values have one trial each, and nothing to show the noise
			ratio := max(without[i]-unexplained, 0) / own / max(unexplained/freedom, 1e-12)
			e.Clear = distuv.F{D1: own, D2: freedom}.Survival(ratio) < level
		}
		effects = append(effects, e)
	}
	slices.SortStableFunc(effects, func(a, b Effect) int { return cmp.Or(FalseFirst(!a.Clear, !b.Clear), cmp.Compare(b.Factor, a.Factor)) })
	return effects
}

// fit sets the factors' terms by least squares, and returns the sum of the squares that they leave.
func fit(timed []Trial, factors []factor) float64 {
	const passes = 30
	rest := make([]float64, len(timed))
	for i, t := range timed {
		rest[i] = math.Log(t.Ns)
	}
	floats.AddConst(-stat.Mean(rest, nil), rest)
	for _, f := range factors {
		clear(f.terms)
	}
	for range passes {
		for _, f := range factors {
			f.absorb(rest)
		}
	}
	return floats.Dot(rest, rest)
}

// factorsOf leaves out the params that have only one value in the trials.
func factorsOf(timed []Trial, names []string) (factors []factor, terms int) {
	const mostParams = 20 // that can vary within 2^20 combinations
	params := make([]sample.Params, len(timed))
	for i, t := range timed {
		params[i] = sample.ParseParams(t.Params)
	}
	for _, name := range names {
		f := factor{name, map[string][]int{}, map[string]float64{}}
		for i, p := range params {
			f.trials[p[name]] = append(f.trials[p[name]], i)
		}
		if len(f.trials) > 1 && len(factors) < mostParams {
			factors, terms = append(factors, f), terms+len(f.trials)-1
		}
	}
	return factors, terms
}

// absorb moves into each term the mean of what is still unexplained of its trials.
func (f factor) absorb(rest []float64) {
	for value, trials := range f.trials {
		var mean float64
		for _, i := range trials {
			mean += rest[i] / float64(len(trials))
		}
		for _, i := range trials {
			rest[i] -= mean
		}
		f.terms[value] += mean
	}
}

// compareValues orders numbers by size, and text by its letters.
func compareValues(a, b string) int {
	return cmp.Or(cmp.Compare(ParseNumber(a), ParseNumber(b)), cmp.Compare(a, b))
}

// A HeatMap holds the fastest trial for each pair of values of the two params that matter most.
type HeatMap struct {
	Rows, Columns HeatAxis   // Columns has no Param where only one varied
	Cells         [][]*Trial // by row; nil where none was tried, and one with a fault where none had a time
}

// A HeatAxis is a param with its values, ascending. Of many, it has those with the fastest trials.
type HeatAxis struct {
	Param   string
	Values  []string
	LeftOut int
}

// heatMapOf takes trials that have the fastest first.
func heatMapOf(trials []Trial, effects []Effect) *HeatMap {
	const mostRows, mostColumns = 16, 8
	if len(effects) == 0 {
		return nil
	}
	m := &HeatMap{Rows: heatAxisOf(trials, effects[0].Param, mostRows), Columns: HeatAxis{Values: []string{""}}}
	if len(effects) > 1 {
		m.Columns = heatAxisOf(trials, effects[1].Param, mostColumns)
		if m.Columns.LeftOut > 0 && len(m.Rows.Values) < len(m.Columns.Values)+m.Columns.LeftOut { // the longer axis goes down
			m.Rows, m.Columns = heatAxisOf(trials, effects[1].Param, mostRows), heatAxisOf(trials, effects[0].Param, mostColumns)
		}
	}
	for range m.Rows.Values {
		m.Cells = append(m.Cells, make([]*Trial, len(m.Columns.Values)))
	}
	for i, t := range slices.Backward(trials) {
		params := sample.ParseParams(t.Params)
		if row, column := slices.Index(m.Rows.Values, params[m.Rows.Param]), slices.Index(m.Columns.Values, params[m.Columns.Param]); row >= 0 && column >= 0 {
			m.Cells[row][column] = &trials[i]
		}
	}
	return m
}

func heatAxisOf(trials []Trial, param string, most int) HeatAxis {
	axis, seen := HeatAxis{Param: param}, map[string]bool{}
	for _, t := range trials {
		if value := sample.ParseParams(t.Params)[param]; !seen[value] {
			axis.Values, seen[value] = append(axis.Values, value), true
		}
	}
	axis.Values = axis.Values[:min(len(seen), most)]
	axis.LeftOut = len(seen) - len(axis.Values)
	slices.SortFunc(axis.Values, compareValues)
	return axis
}
