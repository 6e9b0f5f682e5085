package convert

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"vkperf/collect/sample"
	"vkperf/collect/sample/foreign"
	"vkperf/collect/sample/lists"
)

// paramSeries tells apart the implementations of one variant.
const paramSeries = "series"

// setParams gives each series of one workload its params, such that a kernel meets the CPU rows of its own work.
func setParams(choices []*Choice) ([]string, error) {
	for _, c := range choices {
		c.params = paramsOf(c.arguments)
	}
	for _, same := range lists.GroupBy(choices, func(c *Choice) string { return c.Case.Variant }) {
		if err := nameImplementations(same); err != nil {
			return nil, err
		}
	}
	renamed, notes, err := cpuKeys(valuesOf(choices, true), valuesOf(choices, false))
	for _, c := range choices {
		if c.onCPU() {
			params := sample.Params{}
			for key, value := range c.params {
				params[cmp.Or(renamed[key], key)] = value
			}
			c.params = params
		}
		c.Case.Params = c.params.String()
	}
	return notes, err
}

// cpuKeys renames each of the CPU's params that has no value in common with the GPU's of that name, and so
// would keep the sides from being compared. It takes the name of the GPU's param that has its values, as the
// types in f<int> and g<Tiled, int> do, or else a name of its own.
func cpuKeys(onCPU, onGPU map[string][]string) (renamed map[string]string, notes []string, err error) {
	renamed = map[string]string{}
	meets := func(cpuKey, gpuKey string) bool {
		return slices.ContainsFunc(onCPU[cpuKey], func(value string) bool { return slices.Contains(onGPU[gpuKey], value) })
	}
	free := slices.DeleteFunc(slices.Sorted(maps.Keys(onGPU)), func(key string) bool { return meets(key, key) })
	for _, key := range slices.Sorted(maps.Keys(onCPU)) {
		if onGPU[key] == nil || meets(key, key) {
			continue
		}
		if at := slices.IndexFunc(free, func(other string) bool { return meets(key, other) }); at >= 0 {
			renamed[key] = free[at]
			free = slices.Delete(free, at, at+1)
			continue
		}
		if len(onGPU[key]) > 1 && len(onCPU[key]) > 1 {
			return nil, nil, fmt.Errorf("cannot tell which CPU series does the same work as which GPU series: %s is %s on the CPU, and %s on the GPU; "+
				"choose one CPU series with a longer pattern", key, listed(onCPU[key]), listed(onGPU[key]))
		}
		renamed[key] = "cpu_" + key
		notes = append(notes, fmt.Sprintf("%s is %s on the CPU and %s on the GPU, so the CPU's is called %s; check that both do the same work",
			key, listed(onCPU[key]), listed(onGPU[key]), renamed[key]))
	}
	return renamed, notes, nil
}

// paramsOf names an argument that has no name by its kind: type, case or arg, then type2 and so on.
func paramsOf(arguments []foreign.Part) sample.Params {
	params := sample.Params{}
	for _, p := range arguments {
		name := strings.ReplaceAll(oneWord(p.Key), "=", "_")
		switch {
		case name != "":
		case sample.IsNumber(strings.TrimPrefix(p.Value, "-")):
			name = "arg"
		case p.Role == foreign.Template:
			name = "type"
		default:
			name = "case"
		}
		key := name
		for n := 2; params[key] != ""; n++ {
			key = name + strconv.Itoa(n)
		}
		params[key] = cmp.Or(oneWord(p.Value), "-")
	}
	return params
}

func oneWord(text string) string { return strings.Join(strings.Fields(text), "_") }

// nameImplementations adds paramSeries where one variant has several.
func nameImplementations(choices []*Choice) error {
	implementations := lists.GroupBy(choices, func(c *Choice) string { return strings.ToLower(c.implementation) })
	if len(implementations) == 1 {
		return nil
	}
	// A table's other columns may be a transfer alone, or a least time, and the fastest would decide.
	for _, same := range lists.GroupBy(choices, func(c *Choice) Rule { return c.rule }) {
		columns := lists.Distinct(lists.Map(same, func(c *Choice) string { return c.Series.Title() }))
		if len(columns) > 1 && same[0].File.Format == foreign.Table {
			return fmt.Errorf("%s matches several columns: %s; give a longer pattern, or one --as for each", same[0].rule, listed(columns))
		}
	}
	// What the pattern leaves of the name is the same for resident and roundtrip, so it pairs those.
	jobs := lists.Distinct(lists.Map(choices, func(c *Choice) string { return c.job }))
	for _, c := range choices {
		name := c.implementation
		if len(jobs) == len(implementations) && c.job != "" {
			name = c.job
		}
		key := paramSeries
		for c.params[key] != "" {
			key += "_"
		}
		c.params[key] = cmp.Or(oneWord(name), "-")
	}
	return nil
}

// valuesOf lists the values that each param has on one side.
func valuesOf(choices []*Choice, onCPU bool) map[string][]string {
	values := map[string][]string{}
	for _, c := range choices {
		for key, value := range c.params {
			if c.onCPU() == onCPU {
				values[key] = append(values[key], value)
			}
		}
	}
	for key := range values {
		values[key] = lists.Distinct(values[key])
	}
	return values
}

// listed shows the first few of some names.
func listed(names []string) string {
	const most = 4
	if len(names) > most+1 {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
