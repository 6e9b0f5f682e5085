package kernels

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"
)

func TestASpaceAgreesWithItsCombinationsOneByOne(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var space Space
		var names []string
		var values [][]string
		for i, count := range rapid.SliceOfN(rapid.IntRange(1, 6), 2, 4).Draw(t, "counts") {
			names, values = append(names, fmt.Sprint("P", i)), append(values, []string{"1", "2", "3", "4", "5", "6"}[:count])
			space.Params = append(space.Params, Param{Name: names[i], Values: values[i]})
		}
		for range rapid.IntRange(0, 3).Draw(t, "constraints") {
			a, b, barred := rapid.SampledFrom(names).Draw(t, "a"), rapid.SampledFrom(names).Draw(t, "b"), rapid.IntRange(0, 2).Draw(t, "barred")
			space.Constraints = append(space.Constraints, Constraint{[]string{a, b}, func(v map[string]string) bool {
				both, _ := strconv.Atoi(v[a] + v[b] + v[b])
				return both%3 != barred
			}})
		}
		var want []map[string]string
		for params := range everyCombination(names, values) {
			if !slices.ContainsFunc(space.Constraints, func(c Constraint) bool { return !c.Holds(params) }) {
				want = append(want, params)
			}
		}
		if got := slices.Collect(space.Allowed()); !slices.EqualFunc(got, want, func(number int, params map[string]string) bool { return maps.Equal(space.At(number), params) }) {
			t.Fatalf("allowed: %v, want %v", got, want)
		}
		count := rapid.IntRange(1, 40).Draw(t, "count")
		spread, distinct := space.Spread(count), map[string]bool{}
		for i, params := range spread {
			at := slices.IndexFunc(want, func(allowed map[string]string) bool { return maps.Equal(allowed, params) })
			distinct[fmt.Sprint(params)] = true
			if at < 0 || i == 0 && at != 0 {
				t.Fatalf("the spread has %v at %d", params, i)
			}
		}
		if len(spread) != min(count, len(want)) || len(distinct) != len(spread) {
			t.Fatalf("a spread of %d among %d: %v", count, len(want), spread)
		}
	})
}

// everyCombination yields every choice of one value for each name, in a map of its
// own. The first choice has all the first values, and the last name varies fastest.
func everyCombination(names []string, values [][]string) iter.Seq[map[string]string] {
	return func(yield func(map[string]string) bool) {
		chosen := map[string]string{}
		var choose func(i int) bool
		choose = func(i int) bool {
			if i == len(names) {
				return yield(maps.Clone(chosen))
			}
			for _, value := range values[i] {
				chosen[names[i]] = value
				if !choose(i + 1) {
					return false
				}
			}
			return true
		}
		choose(0)
	}
}
