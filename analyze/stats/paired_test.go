package stats

import (
	"math"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"
)

func TestEveryLookAtPairedRoundsHoldsTheTruth(t *testing.T) {
	const trials, mostLooked = 2000, 30
	random := rand.New(rand.NewPCG(3, 5))
	missed := 0
	for range trials {
		var ratios []float64
		for len(ratios) < mostLooked {
			ratios = append(ratios, math.Exp(0.02*random.NormFloat64()))
			if e := (PairedTest{0.02, 1}).Judge(ratios, 0).Change; len(ratios) >= MinPairedRounds && (e.Lo > 0 || e.Hi < 0) {
				missed++
				break
			}
		}
	}
	t.Logf("some interval missed in %d of %d trials", missed, trials)
	if missed > trials*missRate {
		t.Error("that is too often")
	}
}

func TestSwappingPairedSidesMirrorsTheVerdict(t *testing.T) {
	mirror := map[Direction]Direction{Slower: Faster, Faster: Slower, Same: Same, Unsettled: Unsettled}
	rapid.Check(t, func(t *rapid.T) {
		level, spread := rapid.Float64Range(0.9, 1.1).Draw(t, "level"), rapid.Float64Range(0, 0.05).Draw(t, "spread")
		ratios := rapid.SliceOfN(rapid.Float64Range(level, level+spread), 2, 30).Draw(t, "ratios")
		var inverses []float64
		for _, ratio := range ratios {
			inverses = append(inverses, 1/ratio)
		}
		there, back := PairedTest{0.02, 8}.Judge(ratios, 0), PairedTest{0.02, 8}.Judge(inverses, 0)
		if back.Verdict != mirror[there.Verdict] || math.Abs(math.Log1p(there.Change.Lo)+math.Log1p(back.Change.Hi)) > 1e-9 {
			t.Fatalf("%v one way and %v the other", there, back)
		}
	})
}

func TestARoundsRatioPairsItsTurns(t *testing.T) {
	// The host is twice as slow for half of the round, so the two medians alone would give 2.2.
	before, after := []float64{100, 100, 100, 200, 200, nan}, []float64{110, 110, 220, 220, 220, 1}
	if got := RoundRatio(before, after); math.Abs(got-1.1) > 1e-9 {
		t.Errorf("got %v", got)
	}
}
