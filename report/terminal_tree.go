package report

import (
	"cmp"
	"slices"
	"strings"

	"vkperf/analyze"
	"vkperf/collect/sample"
)

// fewTrees is how many section trees are shown without choosing among them.
const fewTrees = 4

func (t *terminal) trees() {
	trees := slices.DeleteFunc(slices.Clone(t.Trees), func(tree *analyze.Tree) bool { return len(tree.Sections) == 0 })
	if t.detail == Everything || len(t.Trees) <= fewTrees {
		trees = t.Trees
	} else if len(trees) > fewTrees {
		trees = each(analyze.GroupBy(trees, func(tree *analyze.Tree) string { return tree.Workload }), t.tellingTree)
	}
	for _, tree := range trees {
		t.heading("Sections of " + CaseName(tree.Case) + " on " + t.labels.of(tree.Case))
		table := NewTable(TextColumn("section"), FigureColumn("host"), FigureColumn("device"), FigureColumn("of parent"), FigureColumn("recording"))
		depth := 0
		if whole := tree.Whole; whole != nil {
			table.Add("whole", FormatTime(whole.Host.Value), FormatTime(whole.GPU.Value))
			depth++
		}
		addSections(table, tree.Sections, depth)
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
	if i := slices.IndexFunc(t.Headlines, func(k *analyze.Kernel) bool { return k.Workload == trees[0].Workload }); i >= 0 {
		k := t.Headlines[i]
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

func addSections(table *Table, sections []*analyze.Section, depth int) {
	for _, s := range sections {
		table.Add(strings.Repeat(indent, depth)+s.Name, FormatTime(s.HostNs), FormatTime(s.DeviceNs), FormatShare(s.Share), FormatTime(s.RecordNs))
		addSections(table, s.Children, depth+1)
	}
}
