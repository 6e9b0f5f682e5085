package analyze

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"vkperf/analyze/stats"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

// A Way is how a GPU case moves its data, launches and waits. Each field is the
// value of the param of that name, and is empty where the plain case's is used.
type Way struct{ Wait, Memory, Chunks, Launch string }

// Plain reports whether this is the way that a program gets without trying.
func (w Way) Plain() bool { return w == Way{} }

// Params gives the settings that differ from the plain case's.
func (w Way) Params() sample.Params {
	params := sample.Params{sample.ParamWait: w.Wait, sample.ParamMemory: w.Memory, sample.ParamChunks: w.Chunks, sample.ParamLaunch: w.Launch}
	maps.DeleteFunc(params, func(_, value string) bool { return value == "" })
	return params
}

// A wayParam is a param that may say how a case ran, and not what it computed.
type wayParam struct {
	plain    string // the value that is the same as its absence
	values   *regexp.Regexp
	variants []string // those that can carry it; nil for all
}

var (
	onGPU     = []string{sample.Resident, sample.Roundtrip, sample.Mixed}
	withData  = []string{sample.Roundtrip, sample.Mixed}
	wayParams = map[string]wayParam{
		sample.ParamWait:   {WaitIdle, regexp.MustCompile(`^(idle|fence|poll)$`), onGPU},
		sample.ParamLaunch: {"", regexp.MustCompile(`^graph$`), onGPU},
		sample.ParamMemory: {"pageable", regexp.MustCompile(`^(pageable|pinned|mapped|mapped-in|mapped-out)$`), withData},
		sample.ParamChunks: {"1", regexp.MustCompile(`^[1-9][0-9]*$`), withData},
		sample.ParamFPS:    {"", regexp.MustCompile(`^[0-9.]*[1-9][0-9.]*$`), nil},
	}
)

func (p wayParam) fits(variant, value string) bool {
	return p.values.MatchString(value) && (p.variants == nil || slices.Contains(p.variants, StandardVariant(variant)))
}

// A Job is one workload in one run.
type Job struct{ Run, Workload string }

// JobOf returns the run and workload of a case.
func JobOf(c sample.Case) Job { return Job{c.Run, c.Workload} }

// wayKeys holds, for each job, the params that are ways of running.
type wayKeys map[Job][]string

// findWays tells ways of running from a workload's own params of the same names. A way
// has its known values, on the variants that can have it, and a plain case stands beside it.
// An own param is on every GPU row, or is named by the fact own_params.
func findWays(cases []sample.Case, facts *Facts) wayKeys {
	ways := wayKeys{}
	for _, ofJob := range lists.GroupBy(cases, JobOf) {
		first := ofJob[0]
		if facts.MeasuresDevice(first) {
			continue
		}
		if facts.IsPipeline(first) { // it has no params of its own, and no plain case
			ways[JobOf(first)] = slices.Collect(maps.Keys(wayParams))
			continue
		}
		plain, carried, misfit := map[string]bool{}, map[string]bool{}, map[string]bool{}
		for same := range lists.Consecutive(ofJob, func(c sample.Case) sample.Case { c.Size = 0; return c }) {
			c, params := same[0], sample.ParseParams(same[0].Params)
			for key, p := range wayParams {
				value, has := params[key]
				carried[key] = carried[key] || has
				plain[key] = plain[key] || !has && c.Backend != sample.BackendCPU
				misfit[key] = misfit[key] || has && !p.fits(c.Variant, value)
			}
		}
		own := strings.Fields(facts.Value(first, sample.FactOwnParams))
		hasGPU := slices.ContainsFunc(ofJob, func(c sample.Case) bool { return c.Backend != sample.BackendCPU })
		for key := range wayParams {
			if carried[key] && (plain[key] || !hasGPU && hasPlainCPURow(ofJob, key)) && !misfit[key] && !slices.Contains(own, key) {
				ways[JobOf(first)] = append(ways[JobOf(first)], key)
			}
		}
	}
	return ways
}

func hasPlainCPURow(cases []sample.Case, key string) bool {
	return slices.ContainsFunc(cases, func(c sample.Case) bool { return sample.ParseParams(c.Params)[key] == "" })
}

// split divides a case's params into the workload's own, its way of running, and its frame rate or 0.
func (w wayKeys) split(c sample.Case) (own string, way Way, fps float64) {
	keys := w[JobOf(c)]
	if len(keys) == 0 {
		return c.Params, way, 0
	}
	params := sample.ParseParams(c.Params)
	value := func(key string) string {
		if !slices.Contains(keys, key) || params[key] == wayParams[key].plain {
			return ""
		}
		return params[key]
	}
	way = Way{value(sample.ParamWait), value(sample.ParamMemory), value(sample.ParamChunks), value(sample.ParamLaunch)}
	return Without(c.Params, keys...), way, stats.OrElse(ParseNumber(value(sample.ParamFPS)), 0)
}

// OwnParams gives a case's params less those that say how it ran.
func (r *Result) OwnParams(c sample.Case) string {
	own, _, _ := r.ways.split(c)
	return own
}

var variantSpellings = map[string]string{
	"resident": sample.Resident, "roundtrip": sample.Roundtrip, "mixed": sample.Mixed,
	"1core": sample.OneCore, "onecore": sample.OneCore, "singlecore": sample.OneCore,
	"allcores": sample.AllCores, "allcore": sample.AllCores,
}

// StandardVariant spells a variant as collect does: all_cores is all-cores. Any other name stays as it is.
func StandardVariant(variant string) string {
	letters := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, variant)
	return cmp.Or(variantSpellings[letters], variant)
}
