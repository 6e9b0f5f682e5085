package stats

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestBoundRanksAreThoseOfTheSignTest(t *testing.T) {
	for n, want := range map[int]int{1: 0, MinRounds - 1: 0, MinRounds: 1, 8: 1, 9: 2, 21: 6, 100: 40, 10000: 4902} {
		if got := boundRank(n); got != want {
			t.Errorf("of %d: rank %d, want %d", n, got, want)
		}
	}
}

func TestSelectingAgreesWithSorting(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		distinct := rapid.IntRange(1, 500).Draw(t, "distinct")
		values := rapid.SliceOfN(rapid.Map(rapid.IntRange(0, distinct), func(n int) float64 { return float64(n) }), rapid.IntRange(1, 200).Draw(t, "least"), 400).Draw(t, "values")
		q := rapid.Float64Range(0, 1).Draw(t, "q")
		sorted := slices.Sorted(slices.Values(values))
		if got, want := SelectQuantile(values, q), Quantile(sorted, q); got != want {
			t.Fatalf("got %v, want %v", got, want)
		}
		if slices.Sort(values); !slices.Equal(values, sorted) {
			t.Fatal("values were lost")
		}
	})
}
