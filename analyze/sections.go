package analyze

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"vkperf/analyze/stats"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

const recordPrefix = sample.HostRecord + "/"

func treesOf(series []*Series) []*Tree {
	var trees []*Tree
	for ofCase := range lists.Consecutive(series, caseOf) {
		if tree := treeOf(ofCase); len(tree.Sections)+len(tree.HostWork) > 0 {
			trees = append(trees, tree)
		}
	}
	return trees
}

func treeOf(series []*Series) *Tree {
	tree := &Tree{Case: series[0].Case}
	root := newSection("", "")
	index := sectionIndex{"": root}
	for _, s := range slices.SortedFunc(slices.Values(series), inRunningOrder) {
		switch path, recorded := strings.CutPrefix(s.Name, recordPrefix); {
		case s.Name == "":
			tree.Whole, root.HostNs, root.DeviceNs = s, s.Host.Value, s.GPU.Value
		case s.Name == sample.SideGPU || s.Name == sample.SideCPU:
		case recorded && path != "":
			index.find(path).RecordNs = s.Host.Value
		case strings.HasPrefix(s.Name, sample.HostPrefix):
			tree.HostWork = append(tree.HostWork, s)
		default:
			section := index.find(s.Name)
			section.Series, section.HostNs, section.DeviceNs = s, s.Host.Value, s.GPU.Value
		}
	}
	root.Series = tree.Whole
	root.settle()
	tree.Sections = root.Children
	return tree
}

// inRunningOrder puts timed sections before the rows of their recording, so
// that they set the tree's order. That is the file's where there is no at_us.
func inRunningOrder(a, b *Series) int {
	order := cmp.Or(FalseFirst(strings.HasPrefix(a.Name, recordPrefix), strings.HasPrefix(b.Name, recordPrefix)),
		inTimeOrder(a.points[0], b.points[0]))
	if order == 0 && math.IsNaN(a.points[0].AtUs) {
		return a.position - b.position
	}
	return cmp.Or(order, compareNames(a.Name, b.Name))
}

// compareNames puts pass2 before pass10.
func compareNames(a, b string) int {
	for a != "" && b != "" {
		restA, restB := strings.TrimLeft(a, "0123456789"), strings.TrimLeft(b, "0123456789")
		digitsA, digitsB := len(a)-len(restA), len(b)-len(restB)
		if digitsA > 0 && digitsB > 0 && digitsA != digitsB {
			return digitsA - digitsB
		}
		if a[0] != b[0] {
			break
		}
		a, b = a[1:], b[1:]
	}
	return strings.Compare(a, b)
}

func newSection(name, path string) *Section {
	return &Section{Name: name, Path: path, HostNs: nan, DeviceNs: nan, RecordNs: nan, Share: nan}
}

// deepestSection is the level at which the rest of a path becomes one name.
const deepestSection = 32

// A sectionIndex holds a tree's sections by path, and its root under "".
type sectionIndex map[string]*Section

// find returns the section at a path, and makes the levels that are missing.
func (index sectionIndex) find(path string) *Section {
	if index[path] == nil {
		levels := strings.SplitN(path, "/", deepestSection)
		parent := index.find(strings.Join(levels[:len(levels)-1], "/"))
		index[path] = newSection(levels[len(levels)-1], path)
		parent.Children = append(parent.Children, index[path])
	}
	return index[path]
}

// settle sums the levels that have no samples of their own, and gives each child its share.
func (s *Section) settle() {
	if len(s.Children) == 0 {
		return
	}
	var hostNs, deviceNs float64
	for _, child := range s.Children {
		child.settle()
		hostNs, deviceNs = hostNs+child.HostNs, deviceNs+child.DeviceNs
	}
	if s.Series == nil {
		s.HostNs, s.DeviceNs = hostNs, deviceNs
	}
	for _, child := range s.Children {
		switch {
		case s.DeviceNs > 0 && child.DeviceNs >= 0:
			child.Share = child.DeviceNs / s.DeviceNs
		case s.HostNs > 0:
			child.Share = stats.OrElse(child.HostNs, child.DeviceNs) / s.HostNs
		}
	}
}
