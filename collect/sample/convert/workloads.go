package convert

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"vkperf/collect/sample"
	"vkperf/collect/sample/foreign"
	"vkperf/collect/sample/lists"
)

// splitNames divides each series' name into the implementation and the params. An argument belongs to the
// implementation if the pattern touches it and the other side has no such value: gpu in sort/gpu/1024,
// but not float in the pattern cuda<float>.
func splitNames(choices []*Choice) {
	values := map[bool]map[string]bool{true: {}, false: {}} // by whether it is the CPU's
	for _, c := range choices {
		for _, p := range c.Series.Parts {
			values[c.onCPU()][p.Value] = true
		}
	}
	for _, c := range choices {
		var names, unmatched []string
		end := 0
		for _, p := range c.Series.Parts {
			start := end + len(p.Before)
			end = start + len(p.Value) + len(p.After)
			from, to := min(max(c.span.start-start, 0), len(p.Value)), min(max(c.span.end-start, 0), len(p.Value))
			switch {
			case p.Role == foreign.Title || p.IsParam() && from < to && !values[!c.onCPU()][p.Value]:
				names, unmatched = append(names, p.Value), append(unmatched, p.Value[:from], p.Value[to:])
			case p.IsParam():
				c.arguments = append(c.arguments, p)
			}
		}
		c.implementation, c.job = joinWords(names), joinWords(unmatched)
	}
}

// joinWords makes one name of pieces of a benchmark's, without the prefix that all benchmarks have.
func joinWords(pieces []string) string {
	var words []string
	for _, piece := range pieces {
		if word := strings.Trim(piece, " _-:/.+"); word != "" {
			words = append(words, word)
		}
	}
	name := strings.Join(words, "_")
	return strings.Trim(strings.TrimPrefix(strings.TrimPrefix(name+"_", "BM_"), "Benchmark"), "_")
}

// nameWorkloads makes one workload of all the series, unless what the patterns leave of their names
// pairs them up as several: sort_gpu with sort_cpu, and scan_gpu with scan_cpu.
func nameWorkloads(choices []*Choice, given string) {
	workloads := pairedJobs(choices)
	if len(lists.Distinct(workloads)) > 1 {
		for i, c := range choices {
			c.Case.Workload = strings.Trim(given+"-"+cmp.Or(workloads[i], fileWorkload(c.File)), "-")
		}
		return
	}
	name := cmp.Or(given, choices[0].File.Workload, sharedWords(choices), fileWorkload(choices[0].File))
	for _, c := range choices {
		c.Case.Workload = name
	}
}

// pairedJobs gives each series' job, or nil if the names do not show the jobs. A job is a name
// that both sides have, and a series does the longest one that its own name holds.
func pairedJobs(choices []*Choice) []string {
	onCPU, paired := map[string]bool{}, map[string]string{}
	for _, c := range choices {
		if c.onCPU() {
			onCPU[sample.Plain(c.job)] = true
		}
	}
	var keys []string
	for _, c := range choices {
		if key := sample.Plain(c.job); !c.onCPU() && onCPU[key] {
			paired[key], keys = c.job, append(keys, key)
		}
	}
	keys = lists.Distinct(keys)
	slices.SortStableFunc(keys, func(a, b string) int { return len(b) - len(a) })
	jobs := make([]string, len(choices))
	for i, c := range choices {
		own := sample.Plain(c.job)
		if job, ok := paired[own]; ok {
			jobs[i] = job
		} else if at := slices.IndexFunc(keys, func(key string) bool { return strings.Contains(own, key) }); at >= 0 {
			jobs[i] = paired[keys[at]]
		} else {
			jobs[i] = cmp.Or(c.job, c.implementation)
		}
	}
	if len(keys) == 0 || len(keys) == 1 && !isAnotherKernel(choices, jobs, paired[keys[0]]) {
		return nil
	}
	return jobs
}

// isAnotherKernel reports whether the series outside the only paired job are kernels with no CPU version,
// such as scan_gpu beside sort_gpu and sort_cpu. They are not if the job needs them as its variants.
func isAnotherKernel(choices []*Choice, jobs []string, paired string) bool {
	variants := map[string]bool{}
	for i, c := range choices {
		variants[c.Case.Variant] = variants[c.Case.Variant] || jobs[i] == paired
	}
	for i, c := range choices {
		if jobs[i] != paired && (c.onCPU() || !variants[c.Case.Variant]) {
			return false
		}
	}
	return true
}

// sharedWords are those that every series' name has: generate, of stl_generate and generate_cuda.
// A table's headings share only words like "time".
func sharedWords(choices []*Choice) string {
	word := regexp.MustCompile(`\p{Lu}*[\p{Ll}\d]+|\p{Lu}+`)
	shared := word.FindAllString(choices[0].implementation, -1)
	for _, c := range choices {
		if c.File.Format == foreign.Table {
			return ""
		}
		own := lists.Map(word.FindAllString(c.implementation, -1), strings.ToLower)
		shared = slices.DeleteFunc(shared, func(w string) bool { return !slices.Contains(own, strings.ToLower(w)) })
	}
	return strings.Join(shared, "_")
}

func fileWorkload(f *foreign.File) string { return sample.Stem(filepath.Base(f.Name)) }
