package view

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"vkperf/analyze"
	"vkperf/collect/sample"
)

// sizeNames words the sizes of one workload. One that is sized in pictures calls them by width and height.
type sizeNames struct {
	unit     string
	pictures map[uint64]string // by their pixels
}

func sizeNamesOf(facts *analyze.Facts, c sample.Case, unit string) sizeNames {
	names := sizeNames{unit, map[uint64]string{}}
	for picture := range strings.FieldsSeq(facts.Value(c, sample.FactFrameSizes)) {
		var width, height uint64
		if _, err := fmt.Sscanf(picture, "%dx%d", &width, &height); err == nil {
			names.pictures[width*height] = fmt.Sprintf("%d×%d", width, height)
		}
	}
	return names
}

// name gives "32,400 blocks", "256 MiB" or "1920×1080".
func (n sizeNames) name(size uint64) string {
	if picture, ok := n.pictures[size]; ok {
		return picture
	}
	return formatSize(size, n.unit)
}

// brief is name with no unit.
func (n sizeNames) brief(size uint64) string { return cmp.Or(n.pictures[size], formatCount(size)) }

// computed is name for a size that may lie between those measured.
func (n sizeNames) computed(size float64) string {
	if picture, ok := n.pictures[uint64(size)]; ok && size == math.Trunc(size) {
		return picture
	}
	return formatUnits(size, n.unit)
}

// axis spans sizes. Pictures are marked by their names, since 4K pixels would read as a 4K frame.
func (n sizeNames) axis(sizes []float64) Axis {
	if len(n.pictures) == 0 {
		return horizontal.sizes(n.unit, sizes...)
	}
	var largestFirst []float64
	for _, pixels := range slices.Backward(slices.Sorted(maps.Keys(n.pictures))) {
		largestFirst = append(largestFirst, float64(pixels))
	}
	return horizontal.logSpan(sizes).withTicks(func(pixels float64) string { return n.pictures[uint64(pixels)] }, largestFirst)
}

func (n sizeNames) cell(size uint64) Cell { return words(n.name(size)).sortedBy(float64(size)) }
