package cpusort

import (
	"testing"

	"vkperf/gpu/testenv"
)

func TestSortStaysInsideItsSlices(t *testing.T) { eachKind(t, fenced[uint32], fenced[uint64]) }

func fenced[K Key](t *testing.T) {
	dst, src, spare := Keys[K](testenv.Fenced(t)), Keys[K](testenv.Fenced(t)), Keys[K](testenv.Fenced(t))
	copy(src, makeKeys[K]("random", len(src), 1))
	for count := 64; count <= len(src); count += 7 {
		for _, from := range []int{0, len(src) - count} {
			plans := []plan{{active: 1}}
			if hasVectors {
				plans = append(plans, plan{active: 3, ownKeys: 16})
			}
			for _, p := range plans {
				s := newSorter(dst[from:][:count], src[from:][:count], p)
				s.spare = spare[from:][:count]
				check(t, "fenced", s, p.active)
			}
		}
	}
}
