package analyze

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"vkperf/collect/sample"
)

// searchOf records a trial for each pair of values that tried accepts. A takes 3 times as long at its worst, and B 1.5 times.
func searchOf(tried func(a, b int) bool, more ...sample.Fact) *Search {
	about := sample.Case{Run: "r", Backend: "vulkan", Workload: "k", Params: "FIXED=1", Variant: sample.Search, Size: 64}
	facts := append([]sample.Fact{{Case: about, Name: sample.FactSearchAllowed, Value: "55"}, {Case: about, Name: sample.FactSearchParams, Value: "B A FIXED"}}, more...)
	for a := range 11 {
		for b := range 5 {
			about.Params = fmt.Sprintf("A=%d B=%d FIXED=1", a, b)
			if tried(a, b) {
				facts = append(facts, sample.Fact{Case: about, Name: sample.FactTrialNs, Value: fmt.Sprint(1000 * (1 + float64(a)/5) * (1 + float64(b)/8))})
			}
		}
	}
	return Measure(sample.Set{Facts: facts}).Searches[0]
}

func TestEffectsAreNotMisledByValuesThatWereTriedTogether(t *testing.T) {
	effects := searchOf(func(a, b int) bool { return math.Abs(float64(a)/2.5-float64(b)) < 1.7 }).Effects
	for i, want := range []Effect{{"A", "0", "10", 3, true}, {"B", "0", "4", 1.5, true}} {
		got := effects[i]
		if len(effects) != 2 || math.Abs(got.Factor/want.Factor-1) > 0.01 || !got.Clear || got.Param != want.Param || got.Best != want.Best || got.Worst != want.Worst {
			t.Errorf("got %v, want %v", effects, want)
		}
	}
	if s := searchOf(func(a, b int) bool { return a == b }); s.Effects != nil || s.HeatMap != nil {
		t.Errorf("five trials gave %v", s.Effects)
	}
}

func TestAFaultVoidsATrialsTime(t *testing.T) {
	wrong := sample.Case{Run: "r", Backend: "vulkan", Workload: "k", Params: "A=0 B=0 FIXED=1", Variant: sample.Search, Size: 64}
	s := searchOf(func(a, b int) bool { return a != 10 || b != 4 }, sample.Fact{Case: wrong, Name: sample.FactTrialWrong, Value: "it wrote outside"})
	if len(s.Trials) != 54 || s.Trials[0].Params != "A=0 B=1 FIXED=1" {
		t.Errorf("of %d trials, the fastest is %v", len(s.Trials), s.Trials[0])
	}
	m := s.HeatMap
	if !slices.Equal(m.Rows.Values[9:], []string{"9", "10"}) || m.Cells[0][0].Fault != Wrong || m.Cells[10][4] != nil || m.Cells[5][0].Ns != 2000 {
		t.Errorf("got %+v", m)
	}
}

func TestNoiseIsNoEffect(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var trials []Trial
	for i := range 200 {
		trials = append(trials, Trial{Params: fmt.Sprintf("IDLE=%d REAL=%d", random.IntN(30), i%2), Ns: math.Exp(random.NormFloat64()/3) * (1 + float64(i%2)/4)})
	}
	if e := effectsOf(trials, []string{"IDLE", "REAL"}); e[0].Param != "REAL" || !e[0].Clear || e[1].Clear || e[1].Factor < e[0].Factor {
		t.Errorf("got %v", e)
	}
}
