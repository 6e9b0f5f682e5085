package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"vkperf/analyze"
	"vkperf/analyze/verdict"
	"vkperf/collect/sample"
)

const (
	fewTrees    = 4  // so many section trees are shown whole, without choosing among them
	fewSections = 12 // a chosen tree loses its deepest levels until it has no more than this
)

func (t *terminal) trees() {
	trees := slices.DeleteFunc(slices.Clone(t.Trees), func(tree *analyze.Tree) bool { return len(tree.Sections) == 0 })
	choose := t.detail != Everything && len(trees) > fewTrees
	if choose {
		trees = each(analyze.GroupBy(trees, func(tree *analyze.Tree) string { return tree.Workload }), t.tellingTree)
		if ofKernels := slices.DeleteFunc(slices.Clone(trees), func(tree *analyze.Tree) bool { return t.headlineOf(tree.Workload) == nil }); len(ofKernels) > 0 {
			trees = ofKernels
		}
	} else if t.detail == Everything || len(t.Trees) <= fewTrees {
		trees = t.Trees
	}
	for _, tree := range trees {
		t.figuresHeading("Sections of " + CaseName(tree.Case) + " on " + t.labels.of(tree.Case))
		table := NewTable(TextColumn("section"), FigureColumn("host"), FigureColumn("device"), FigureColumn("of parent"), FigureColumn("recording"))
		margin, levels := "", math.MaxInt
		if choose {
			levels = levelsWithin(tree.Sections, fewSections)
		}
		if whole := tree.Whole; whole != nil {
			table.Add("whole", FormatTime(whole.Host.Value), FormatTime(whole.GPU.Value))
			margin = indent
		}
		addSections(table, tree.Sections, margin, levels)
		for _, s := range tree.HostWork {
			table.Add(s.Name, FormatTime(s.Host.Value))
		}
		t.table(table)
	}
}

// tellingTree picks one of a workload's trees: that of its verdict, with the
// transfers, or else the largest.
func (t *terminal) tellingTree(trees []*analyze.Tree) *analyze.Tree {
	score := func(*analyze.Tree) int { return 0 }
	if k := t.headlineOf(trees[0].Workload); k != nil {
		score = func(tree *analyze.Tree) (points int) {
			for _, fits := range []bool{analyze.TargetOf(tree.Case) == analyze.TargetOf(k.Case), tree.Params == k.Params, tree.Size <= k.Headline.Size, tree.Variant == sample.Roundtrip} {
				if points *= 2; fits {
					points++
				}
			}
			return points
		}
	}
	return slices.MaxFunc(trees, func(a, b *analyze.Tree) int { return cmp.Or(score(a)-score(b), cmp.Compare(a.Size, b.Size)) })
}

func (t *terminal) headlineOf(workload string) *verdict.Kernel {
	for _, k := range t.Headlines {
		if k.Workload == workload {
			return k
		}
	}
	return nil
}

// levelsWithin returns how many levels of a tree fit in so many rows, and at least one.
func levelsWithin(level []*analyze.Section, rows int) (levels int) {
	for len(level) > 0 && len(level) <= rows {
		levels, rows = levels+1, rows-len(level)
		level = slices.Concat(each(level, func(s *analyze.Section) []*analyze.Section { return s.Children })...)
	}
	return max(levels, 1)
}

func addSections(table *Table, sections []*analyze.Section, margin string, levels int) {
	for _, s := range sections {
		name := s.Name
		if levels == 1 && len(s.Children) > 0 {
			name += fmt.Sprintf(" (%d within)", len(s.Children))
		}
		table.Add(margin+name, FormatTime(s.HostNs), FormatTime(s.DeviceNs), FormatShare(s.Share), FormatTime(s.RecordNs))
		if levels > 1 {
			addSections(table, s.Children, margin+indent, levels-1)
		}
	}
}
