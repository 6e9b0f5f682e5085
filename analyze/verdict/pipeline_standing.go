package verdict

import (
	"cmp"
	"slices"
	"strings"

	"vkperf/analyze"
	"vkperf/analyze/stats"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
	"vkperf/collect/sample/placement"
)

// unitsOfFrame is a pipeline's size for the frame that is asked about, or 0 for one without frames.
func (r *Result) unitsOfFrame(c sample.Case) uint64 {
	return uint64(stats.OrElse(r.unitsPerFrame(c), 0))
}

// isFrame reports whether a pipeline's size is one frame: any picture, or else about the units of the frame that is asked about.
func (r *Result) isFrame(c sample.Case) bool {
	return r.Facts.Value(c, sample.FactFrameSizes) != "" || analyze.NearSize(c.Size, r.unitsOfFrame(c))
}

func (r *Result) pipelineWarnings(p *Pipeline, series []*analyze.Series) []analyze.Warning {
	failed := slices.ContainsFunc(r.Failures, func(f analyze.Failure) bool {
		return analyze.TargetOf(f.Case) == analyze.TargetOf(p.Case) && f.Workload == p.Workload
	})
	warnings := standingWarnings(failed, p.Chosen.Deciding.Software)
	warnings.addIf(!p.Chosen.Deciding.Verified, analyze.WarnUnverified, "the pipeline's output was not verified", "give every stage a reference")
	var plain []string
	for i, stage := range p.Model.Stages {
		c := p.Case
		c.Workload += "/" + stage
		for _, skip := range r.Skips {
			warnings.addIf(analyze.TargetOf(skip.Case) == analyze.TargetOf(c) && skip.Workload == c.Workload && skip.Size == c.Size,
				analyze.WarnLeftOut, "the stage "+stage+" was tried on one side only: "+skip.Reason, "a better placement may have been missed")
		}
		if _, runs := p.Model.StepNs[placement.Run(i, placement.CPU)]; runs && r.Facts.Value(c, sample.FactBaselineKind) == sample.BaselineReference {
			plain = append(plain, stage)
		}
	}
	warnings.addIf(plain != nil, analyze.WarnReference, "on the CPU, only the reference is timed for "+strings.Join(plain, ", ")+", which flatters the GPU", "give each stage its production code as a baseline")
	warnings.addIf(p.Basis == BackToBack && slices.ContainsFunc(series, func(s *analyze.Series) bool { return s.FPS > 0 }), analyze.WarnNotPaced,
		"it was not paced at this frame rate in every placement, so only back-to-back times decide", "collect with the same --fps")
	if asked := r.unitsOfFrame(p.Case); asked > 0 {
		measured := slices.ContainsFunc(r.Series, func(s *analyze.Series) bool {
			return analyze.JobOf(s.Case) == analyze.JobOf(p.Case) && analyze.NearSize(s.Size, asked)
		})
		warnings.addIf(!measured && r.Facts.Value(p.Case, sample.FactFrame) != r.Options.Frame.String(), analyze.WarnOutsideSizes, "the pipeline was not measured at "+r.Options.Frame.String()+", and a placement holds only for its own size", "collect with the same --frame")
	}
	return warnings
}

// LeadingPipelines are those whose verdicts are shown.
func (r *Result) LeadingPipelines() []*Pipeline {
	return lists.Filter(r.Pipelines, func(p *Pipeline) bool { return p.Leads })
}

// markLeaders lets the latest run that tried a pipeline decide, even where it gave nothing.
func (r *Result) markLeaders(m *Machine) {
	own := lists.Filter(r.Pipelines, func(p *Pipeline) bool {
		for _, run := range slices.Backward(m.Runs) {
			c := p.Case
			c.Run = run.ID
			if r.Facts.Value(c, sample.FactStages) != "" {
				return run.ID == p.Run
			}
		}
		return false
	})
	for _, rivals := range lists.GroupBy(own, func(p *Pipeline) sample.Case { return sample.Case{Workload: p.Workload, Size: p.Size} }) {
		slices.SortStableFunc(rivals, func(a, b *Pipeline) int {
			return cmp.Or(analyze.FalseFirst(a.Chosen.Deciding.Software, b.Chosen.Deciding.Software), cmp.Compare(a.Chosen.Ns(), b.Chosen.Ns()))
		})
		best := rivals[0]
		best.Leads, best.Others = true, rivals[1:]
		for _, placed := range best.Placements[:min(2, len(best.Placements))] {
			r.evidence[placed.Deciding] = true
		}
	}
}
