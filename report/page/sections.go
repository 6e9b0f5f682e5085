package page

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"vkperf/analyze"
	"vkperf/analyze/verdict"
	"vkperf/collect/sample"
	"vkperf/report"
)

func (l layout) sections() section {
	var shown, folded []block
	trees := l.chosenTrees()
	for _, k := range l.Headlines {
		if i := slices.IndexFunc(trees, func(t *analyze.Tree) bool { return kernelOf(t.Case) == k.Case }); i >= 0 {
			shown, trees = append(shown, l.tree(trees[i])), slices.Delete(trees, i, i+1)
		}
	}
	for _, tree := range trees {
		folded = append(folded, l.tree(tree))
	}
	const treesShown = 3
	return section{ID: "sections", Tab: "Sections", Title: "Where does the time go?",
		Lead: "Each bar is a part of the one above it, in the order in which they ran. Parts are timed in separate executions, so they may not add up to the whole; " +
			"the rest is spent on the host, submitting, copying and waiting.",
		Blocks: append(foldAfter(max(1, min(len(shown), treesShown)), "more case", append(shown, folded...)), l.hostWork())}
}

func kernelOf(c sample.Case) sample.Case {
	c.Variant, c.Size = "", 0
	return c
}

// chosenTrees picks one tree for each workload, params and device: the round
// trip's, which holds the others, nearest to the deciding size or else the largest.
func (l layout) chosenTrees() []*analyze.Tree {
	trees := analyze.Filter(l.Trees, func(t *analyze.Tree) bool { return len(t.Sections) > 0 })
	preferred := []string{sample.Resident, sample.Roundtrip} // the later the better
	var chosen []*analyze.Tree
	for _, same := range analyze.GroupBy(trees, func(t *analyze.Tree) sample.Case { return kernelOf(t.Case) }) {
		wanted := float64(math.MaxUint64)
		if i := slices.IndexFunc(l.Kernels, func(k *verdict.Kernel) bool { return k.Case == kernelOf(same[0].Case) }); i >= 0 {
			if !l.Kernels[i].Best {
				continue
			}
			wanted = float64(l.Kernels[i].Headline.Size)
		}
		distance := func(t *analyze.Tree) float64 { return math.Abs(math.Log(float64(t.Size) / wanted)) }
		chosen = append(chosen, slices.MinFunc(same, func(a, b *analyze.Tree) int {
			return cmp.Or(cmp.Compare(distance(a), distance(b)), slices.Index(preferred, b.Variant)-slices.Index(preferred, a.Variant))
		}))
	}
	return chosen
}

func firstKnown(preferred, other float64) float64 {
	if report.IsKnown(preferred) {
		return preferred
	}
	return other
}

// tree shows a case's sections. Where only one of them has parts, as the kernel
// of a round trip does, those would be slivers, so they get a scale of their own.
func (l layout) tree(tree *analyze.Tree) block {
	var whole *analyze.Section
	if s := tree.Whole; s != nil {
		whole = &analyze.Section{Name: "Whole", Series: s, HostNs: s.Host.Value, DeviceNs: s.GPU.Value, RecordNs: math.NaN(), Share: math.NaN()}
	}
	k, levels := l.key(tree.Case), math.MaxInt
	b := block{Title: workloadName(tree.Case), Lead: report.Join(between, l.name(tree.Case), variantName(tree.Variant), "size "+report.FormatCount(tree.Size))}
	if parents := analyze.Filter(tree.Sections, func(s *analyze.Section) bool { return len(s.Children) > 0 }); len(parents) == 1 && len(tree.Sections) > 1 {
		b.FoldTitle, b.Folded = "Inside "+parents[0].Name, []block{{Table: timeline(k, parents[0], parents[0].Children, levels)}}
		levels = 1
	}
	b.Table = timeline(k, whole, tree.Sections, levels)
	return b
}

// timeline lays sections end to end below their whole, which may be nil.
func timeline(k key, whole *analyze.Section, sections []*analyze.Section, levels int) *table {
	type placed struct {
		*analyze.Section
		depth    int
		from, to float64
	}
	var rows []placed
	if whole != nil {
		rows = append(rows, placed{whole, 0, 0, firstKnown(whole.HostNs, whole.DeviceNs)}) // what the host waits for
	}
	var place func(sections []*analyze.Section, depth int, from float64)
	place = func(sections []*analyze.Section, depth int, from float64) {
		for _, s := range sections {
			to := from + firstKnown(s.DeviceNs, s.HostNs)
			rows = append(rows, placed{s, depth, from, to})
			if depth < levels {
				place(s.Children, depth+1, from)
			}
			if report.IsKnown(to) {
				from = to
			}
		}
	}
	place(sections, 1, 0)

	ends := []float64{0}
	for _, r := range rows {
		ends = append(ends, r.to)
	}
	s := across.linear(brief(report.FormatTime), ends...)
	t := laneTable("Section", s, "Time", "", nil, column{Title: "Device"}, column{Title: "Host"}, column{Title: "Of parent"},
		column{Title: "Recording", Hint: "host time to issue it"})
	t.Class = "cards tree"
	for _, r := range rows {
		name, shape := lines(line{Text: cmp.Or(r.Name, report.Unknown), Strong: r.depth == 0}), bar
		if name.Depth = r.depth; r.Series != nil {
			name.Lines[0].Warnings = r.Series.Warnings
		}
		if r.depth == 0 || r.depth < levels && len(r.Children) > 0 {
			shape = box
		}
		t.add(k, name, lane(s.span(shape, r.from, r.to)), ifKnown(r.DeviceNs, report.FormatTime), ifKnown(r.HostNs, report.FormatTime),
			ifKnown(r.Share, report.FormatShare), ifKnown(r.RecordNs, report.FormatTime))
	}
	return t
}

// hostWork shows each cost on the host alone at the largest size that has it.
func (l layout) hostWork() block {
	var all []*analyze.Series
	for _, tree := range l.Trees {
		all = append(all, tree.HostWork...)
	}
	var names []string
	for _, s := range all {
		names = append(names, s.Name)
	}
	names = distinct(names)
	t := newTable(column{Title: "Workload"})
	t.Class += " dense"
	for _, name := range names {
		t.Columns = append(t.Columns, column{Title: strings.TrimPrefix(name, sample.HostPrefix)})
	}
	for _, same := range analyze.GroupBy(all, func(s *analyze.Series) sample.Case { return kernelOf(s.Case) }) {
		cells := make([]cell, len(names))
		slices.SortStableFunc(same, func(a, b *analyze.Series) int { return cmp.Compare(a.Size, b.Size) })
		for _, s := range same {
			cells[slices.Index(names, s.Name)] = lines(line{Text: report.FormatTime(s.Host.Value), Aside: "at size " + report.FormatCount(s.Size)}).sortedBy(s.Host.Value)
		}
		t.add("", append([]cell{l.caseHeading(same[0].Case, "")}, cells...)...)
	}
	return block{FoldTitle: "Costs that are paid once, such as compiling", Folded: []block{{Table: t}}}
}
