package verdict

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"vkperf/analyze"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

// A warningList gathers the warnings whose conditions hold.
type warningList []analyze.Warning

func (list *warningList) addIf(holds bool, kind analyze.WarningKind, problem, remedy string) {
	if holds {
		*list = append(*list, analyze.Warning{Kind: kind, Problem: problem, Remedy: remedy})
	}
}

// standingWarnings are those that read the same for a kernel and a pipeline.
func standingWarnings(failed, software bool) (warnings warningList) {
	warnings.addIf(failed, analyze.WarnFailedSizes, "other cases of this workload failed", "fix those before you rely on these")
	warnings.addIf(software, analyze.WarnSoftware, "the device is software, and says nothing about a real GPU", "collect on the hardware")
	return warnings
}

// kernelWarnings are those about a kernel as a whole.
func (r *Result) kernelWarnings(k *Kernel) []analyze.Warning {
	warnings := standingWarnings(k.failed, k.Software)
	warnings.addIf(!k.Verified, analyze.WarnUnverified, "the kernel's output was not verified", "collect it with a reference, or add the fact verified if you checked it")
	warnings.addIf(k.ReferenceBaseline, analyze.WarnReference, "the CPU baseline is only the reference, which flatters the GPU", "measure production code, or give its rate with --baseline")
	warnings.addIf(k.abovePeak, analyze.WarnAbovePeak, "the kernel is faster than the device's own measured peak, and no cache explains it",
		"check its bytes and operations a unit, and that the kernel does all of its work")
	warnings.addIf(k.Clock == analyze.DeviceClock, analyze.WarnDeviceClock, "the GPU's times are by the device's clock, and leave out submitting and waiting", "time it by the host's clock")
	warnings.addIf(k.CPURun != "", analyze.WarnRuns, fmt.Sprintf("the GPU's and the CPU's times are from separate runs, %s and %s", k.Run, k.CPURun), "check that both did the same work")

	size := k.GPU[0].Nearest(k.Size)
	cores := rateWithin(k.Curve(sample.AllCores), size).Over(rateWithin(k.Curve(sample.OneCore), size))
	warnings.addIf(cores.Hi < 0.98 || !cores.HasInterval() && cores.Value < 0.9, analyze.WarnCoresLose,
		fmt.Sprintf("all cores are %.0f%% slower than one core", 100*(1-cores.Value)), "look for a memory limit, other load or too small a batch, and go by one core")

	if len(k.Paced) > 0 && k.SizeFrom == SizeFromFrame {
		p := k.Paced[0]
		asked := len(r.pacedAt(k, sample.Resident, k.Size))+len(r.pacedAt(k, sample.Roundtrip, k.Size)) > 0
		warnings.addIf(!asked && p.Backend != sample.BackendCPU, analyze.WarnNotPaced,
			fmt.Sprintf("it was paced at size %s and %.5g fps, so for this frame and rate only back-to-back times decide", analyze.FormatSize(p.Size), p.FPS),
			"collect with the same --frame and --fps")
	}
	return warnings
}

// optionWarnings finds the options that changed nothing.
func (r *Result) optionWarnings() []analyze.Warning {
	var warnings []analyze.Warning
	for _, workload := range slices.Sorted(maps.Keys(r.Options.Baselines)) {
		if !slices.ContainsFunc(r.Kernels, func(k *Kernel) bool { return k.Workload == workload }) {
			warnings = append(warnings, analyze.Warning{Kind: analyze.WarnOption, Problem: "--baseline names " + workload + ", which is no kernel measured here", Remedy: "check its spelling"})
		}
	}
	if r.Options.UnitCostNs > 0 && !slices.ContainsFunc(r.Floors, func(f *analyze.Floor) bool { return f.Noop != nil }) {
		warnings = append(warnings, analyze.Warning{Kind: analyze.WarnOption, Problem: "--unit-cost needs a dispatch floor, and there is none", Remedy: "collect the dispatch workload too"})
	}
	return warnings
}

// unusedWarnings names the rows that might have changed a verdict, and that none has used.
func (r *Result) unusedWarnings(rows *rowIndex) []analyze.Warning {
	used, judged, failed := map[*analyze.Series]bool{}, map[string]bool{}, map[analyze.Job]bool{}
	for _, k := range r.Kernels {
		judged[k.Workload] = true
		for _, c := range k.CPU {
			for _, s := range c.Series {
				used[s] = true
			}
		}
	}
	budgeted := map[string]bool{}
	for _, b := range r.Budgets {
		for _, item := range b.Items {
			budgeted[item.Workload] = budgeted[item.Workload] || item.Kernel == nil
		}
	}
	for _, scope := range r.Unmeasured() {
		failed[analyze.JobOf(scope)] = failed[analyze.JobOf(scope)] || scope.Backend != sample.BackendCPU
	}
	var warnings []analyze.Warning
	warn := func(c *analyze.Curve, remedy string) {
		name := strings.Join(strings.Fields(strings.Join([]string{c.Backend, c.Workload, c.Params, c.Variant}, " ")), " ")
		warnings = append(warnings, analyze.Warning{Kind: analyze.WarnUnused, Problem: "no decision uses the rows of " + name, Remedy: remedy})
	}
	for _, workload := range slices.Sorted(maps.Keys(rows.byWorkload)) {
		_, given := r.Options.Baselines[workload]
		for _, job := range rows.byWorkload[workload] {
			for _, c := range job.other {
				warn(c, "a GPU's variant is resident, roundtrip or mixed")
			}
			for _, c := range job.cpu {
				switch {
				case given || budgeted[workload] || failed[job.Job] || slices.ContainsFunc(c.Series, func(s *analyze.Series) bool { return used[s] }):
				case judged[workload]:
					warn(c, "only the fastest CPU rows of a kernel's own run and task count")
				case len(r.Kernels) > 0:
					warn(c, "no GPU row has that workload")
				}
			}
		}
	}
	return lists.Distinct(warnings)
}
