package view

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"vkperf/analyze"
	"vkperf/analyze/stats"
	"vkperf/analyze/verdict"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

func (r report) sections() Section {
	const treesShown = 3
	return Section{ID: "sections", Tab: "Sections", Title: "Where does the time go?",
		Lead:   "Each row is a part of the less indented one above it, in the order in which they ran. Parts are timed in separate executions, so they may not add up exactly.",
		Blocks: append(blocksOf(r, r.chosenTrees(), treesShown, "more case", r.tree), r.hostWork())}
}

// kernelOf returns the case of the kernel that a case measures, in whatever way it ran.
func (r report) kernelOf(c sample.Case) sample.Case {
	c.Params, c.Variant, c.Size = r.OwnParams(c), "", 0
	return c
}

// chosenTrees picks one tree for each workload, params and device: the round
// trip's, which holds the others, nearest to the deciding size or else the
// largest, in the fastest way whose sections were timed. Those of the verdicts come first.
func (r report) chosenTrees() []*analyze.Tree {
	trees := lists.Filter(r.Trees, func(t *analyze.Tree) bool { return len(t.Sections) > 0 })
	if r.detail == Everything {
		return trees
	}
	kernels := map[sample.Case]*verdict.Kernel{}
	for _, k := range r.Kernels {
		kernels[k.Case] = k
	}
	preferred := []string{sample.Resident, sample.Roundtrip} // the later the better
	var first, rest []*analyze.Tree
	for _, same := range lists.GroupBy(trees, func(t *analyze.Tree) sample.Case { return r.kernelOf(t.Case) }) {
		k, wanted := kernels[r.kernelOf(same[0].Case)], float64(math.MaxUint64)
		if k != nil {
			wanted = float64(k.Headline.Size)
		}
		distance := func(t *analyze.Tree) float64 { return math.Abs(math.Log(float64(t.Size) / wanted)) }
		nearest := slices.MinFunc(same, func(a, b *analyze.Tree) int {
			return cmp.Or(cmp.Compare(distance(a), distance(b)), slices.Index(preferred, b.Variant)-slices.Index(preferred, a.Variant),
				analyze.FalseFirst(onlyRecorded(a), onlyRecorded(b)), cmp.Compare(wholeNs(a), wholeNs(b)))
		})
		if slices.Contains(r.Headlines, k) {
			first = append(first, nearest)
		} else if k == nil || k.Best && k.ReplacedBy == "" {
			rest = append(rest, nearest)
		}
	}
	return append(first, rest...)
}

// onlyRecorded reports whether a tree's sections have no times but those of their recording, as in a graph.
func onlyRecorded(t *analyze.Tree) bool {
	return !slices.ContainsFunc(t.Sections, func(s *analyze.Section) bool { return stats.IsFinite(stats.OrElse(s.DeviceNs, s.HostNs)) })
}

// wholeNs is infinite where the whole was not timed by the host.
func wholeNs(t *analyze.Tree) float64 {
	if t.Whole == nil {
		return math.Inf(1)
	}
	return stats.OrElse(t.Whole.Host.Value, math.Inf(1))
}

// tree shows a case's sections. Where only one of them has parts, as the kernel
// of a round trip does, those would be slivers, so they get an axis of their own.
func (r report) tree(tree *analyze.Tree) Block {
	b := Block{Title: workloadName(tree.Case), Lead: join(between, r.name(tree.Case), variantName(tree.Variant), r.wayOf(tree), "size "+formatCount(tree.Size))}
	style, levels := r.style(tree.Case), math.MaxInt
	if parents := lists.Filter(tree.Sections, func(s *analyze.Section) bool { return len(s.Children) > 0 }); len(parents) == 1 && len(tree.Sections) > 1 && r.setsApart(parents[0]) {
		b.FoldTitle, b.Folded = "The parts of "+parents[0].Name, []Block{{Table: timeline(style, spansOf(parents, math.NaN(), 0, 0, levels))}}
		levels = 1
	}
	b.Table = timeline(style, wholeSpans(tree, levels))
	return b
}

// wayOf is empty unless a tree is of the plain way and its kernel has others, whose sections may not have been timed.
func (r report) wayOf(tree *analyze.Tree) string {
	kernel := r.kernelOf(tree.Case)
	i := slices.IndexFunc(r.Kernels, func(k *verdict.Kernel) bool { return k.Case == kernel })
	if i >= 0 && hasWays(r.Kernels[i]) && tree.Params == r.Kernels[i].Params {
		return "the plain way"
	}
	return ""
}

// setsApart reports whether a section's parts get a table of their own. Where no bars are drawn, only a long list does.
func (r report) setsApart(parent *analyze.Section) bool {
	const fewRows = 12
	return r.detail == Page || r.detail == Evidence && len(spansOf(parent.Children, math.NaN(), 0, 0, math.MaxInt)) > fewRows
}

// A span is a section's place on a time line.
type span struct {
	*analyze.Section
	depth      int
	from, took float64
	isParent   bool
}

func pseudoSection(name string, hostNs, deviceNs, share float64) *analyze.Section {
	return &analyze.Section{Name: name, HostNs: hostNs, DeviceNs: deviceNs, RecordNs: math.NaN(), Share: share}
}

// wholeSpans places a tree below its whole. Where the whole has both clocks, the
// sections' shares are of the device's time, so that and the rest each get a row.
func wholeSpans(tree *analyze.Tree, levels int) []span {
	nan := math.NaN()
	if tree.Whole == nil {
		return spansOf(tree.Sections, nan, 0, 0, levels)
	}
	hostNs, deviceNs := tree.Whole.Host.Value, tree.Whole.GPU.Value
	byDevice := deviceNs > 0 && slices.ContainsFunc(tree.Sections, func(s *analyze.Section) bool { return stats.IsFinite(s.DeviceNs) })
	whole := span{Section: pseudoSection("Whole", hostNs, deviceNs, nan), took: stats.OrElse(hostNs, deviceNs), isParent: true}
	whole.Series = tree.Whole
	if !byDevice || !stats.IsFinite(hostNs) {
		return append([]span{whole}, spansOf(tree.Sections, whole.took, 1, 0, levels)...)
	}
	whole.DeviceNs = nan
	spans := append([]span{whole, {pseudoSection("On the device", nan, deviceNs, deviceNs/hostNs), 1, 0, deviceNs, true}}, spansOf(tree.Sections, deviceNs, 2, 0, levels)...)
	if restNs := hostNs - deviceNs; restNs > 0 {
		spans = append(spans, span{pseudoSection("On the host: submit, copy, wait", restNs, nan, restNs/hostNs), 1, deviceNs, restNs, false})
	}
	return spans
}

// spansOf lays sections end to end, each as long as its share of parentNs where
// both are known, and gives a row to what they leave of the parent.
func spansOf(sections []*analyze.Section, parentNs float64, depth int, start float64, levels int) []span {
	const leastRest = 0.02 // less is within the noise of timing the parts apart
	var spans []span
	from := start
	for _, s := range sections {
		took := stats.OrElse(s.Share*parentNs, stats.OrElse(s.DeviceNs, s.HostNs))
		opens := levels > 1 && len(s.Children) > 0
		spans = append(spans, span{s, depth, from, took, opens})
		if opens {
			spans = append(spans, spansOf(s.Children, took, depth+1, from, levels-1)...)
		}
		from += stats.OrElse(took, 0)
	}
	if restNs := start + parentNs - from; restNs > leastRest*parentNs && from > start {
		spans = append(spans, span{pseudoSection("In no section: "+formatTime(restNs), math.NaN(), math.NaN(), restNs/parentNs), depth, from, restNs, false})
	}
	return spans
}

func timeline(style Style, spans []span) *Table {
	axis := horizontal.linear(brief(formatTime), append(lists.Map(spans, func(s span) float64 { return s.from + s.took }), 0)...)
	t := NewTable(figures("Section"), axis.column("Time", ""), figures("Host"), figures("Device"), figures("Of parent"), Column{Title: "Recording", Hint: "host time to issue it"})
	t.Kind = Tree
	for i, s := range spans {
		name, shape, share := lines(Line{Text: cmp.Or(s.Name, unknown), Strong: s.depth == 0 && s.isParent}), bar, s.Share
		name.Depth = s.depth
		if s.Series != nil {
			name.Lines[0].warnings = s.Series.Warnings
		}
		if s.isParent {
			shape = box
		}
		if i == 0 && s.isParent {
			share = math.NaN() // its parent is not in this table
		}
		t.add(style, name, marks(axis.span(shape, s.from, s.from+s.took)), ifKnown(s.HostNs, formatTime), ifKnown(s.DeviceNs, formatTime),
			ifKnown(share, formatShare), ifKnown(s.RecordNs, formatTime))
	}
	return t
}

// hostWork shows each cost on the host alone at the largest size that has it.
func (r report) hostWork() Block {
	var all []*analyze.Series
	for _, tree := range r.Trees {
		all = append(all, tree.HostWork...)
	}
	names := distinct(lists.Map(all, func(s *analyze.Series) string { return s.Name }))
	t := NewTable(figures("Workload"))
	t.Kind = Dense
	for _, name := range names {
		t.Columns = append(t.Columns, figures(strings.TrimPrefix(name, sample.HostPrefix)))
	}
	for _, same := range lists.GroupBy(all, func(s *analyze.Series) sample.Case { return r.kernelOf(s.Case) }) {
		cells := make([]Cell, len(names))
		slices.SortStableFunc(same, func(a, b *analyze.Series) int { return cmp.Compare(a.Size, b.Size) })
		for _, s := range same {
			cells[slices.Index(names, s.Name)] = lines(Line{Text: formatTime(s.Host.Value), Aside: "at size " + formatCount(s.Size)}).sortedBy(s.Host.Value)
		}
		t.add("", append([]Cell{r.caseHeading(r.kernelOf(same[0].Case), "")}, cells...)...)
	}
	return Block{FoldTitle: "Costs that are paid once, such as compiling", Folded: []Block{{Table: t.foldedAfterMany()}}}
}
