package stats

import (
	"math"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"
)

func TestTheIntervalOfAChangeHoldsTheTruth(t *testing.T) {
	const trials, factor = 2000, 1.15
	random := rand.New(rand.NewPCG(2, 5))
	for _, rounds := range []int{3, 7} {
		draw := func(ns float64) (times []float64) {
			for range rounds {
				times = append(times, ns*math.Exp(0.025*random.NormFloat64()))
			}
			return times
		}
		held := 0
		for range trials {
			before, after := draw(1000), draw(1000*factor)
			if e := (ChangeTest{0.05, 1}).Judge(before, after, 0, Allowance{}).Change; e.Lo <= factor-1 && factor-1 <= e.Hi {
				held++
			}
		}
		if held < trials*93/100 {
			t.Errorf("%d rounds: in %d of %d trials", rounds, held, trials)
		}
	}
}

func TestSwappingSidesMirrorsTheVerdict(t *testing.T) {
	mirror := map[Direction]Direction{Slower: Faster, Faster: Slower, Same: Same, Unsettled: Unsettled}
	rapid.Check(t, func(t *rapid.T) {
		draw := func() []float64 {
			level, spread := rapid.Float64Range(1000, 2500).Draw(t, "level"), rapid.Float64Range(0, 300).Draw(t, "spread")
			return rapid.SliceOfN(rapid.Float64Range(level, level+spread), 1, 25).Draw(t, "rounds")
		}
		a, b := draw(), draw()
		test := ChangeTest{0.05, 1}
		there, back := test.Judge(a, b, 0, Allowance{}), test.Judge(b, a, 0, Allowance{})
		if e := there.Change; back.Verdict != mirror[there.Verdict] || e.Lo > e.Value+1e-12 || e.Hi < e.Value-1e-12 ||
			math.Abs(math.Log1p(e.Lo)+math.Log1p(back.Change.Hi)) > 1e-9 {
			t.Fatalf("%v one way and %v the other", there, back)
		}
	})
}
