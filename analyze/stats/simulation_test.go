package stats

import (
	"math"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"
)

// A machine invents the round medians of a default run on one back end.
type machine struct {
	*rand.Rand
	rounds  int
	spreads []float64 // of each case's logarithm, between processes
	humps   bool      // a tenth of the cases have two levels, and each process lands on one
}

const (
	simulatedCases = 170
	steadySpread   = 0.025
)

func newMachine(seed uint64, rounds int) *machine {
	m := &machine{Rand: rand.New(rand.NewPCG(seed, 5)), rounds: rounds, spreads: make([]float64, simulatedCases)}
	for i := range m.spreads {
		m.spreads[i] = 0.001 + 0.089*m.Float64() // as on an H100: 0.1% for a copy, 9% for a fence
	}
	m.spreads[0] = steadySpread
	return m
}

// run returns each case's timing on two clocks, with case 0 slowed by a factor.
// One process in fifty is 1.3 to 3 times off: in every case, or in a case of its own.
func (m *machine) run(slowdown float64, wholeProcess bool) [][]float64 {
	stray := func() float64 {
		if m.IntN(50) > 0 {
			return 1
		}
		return 1.3 + 1.7*m.Float64()
	}
	timings := make([][]float64, 2*len(m.spreads))
	for range m.rounds {
		ofProcess := stray()
		for i, spread := range m.spreads {
			ns := 1000 * ofProcess
			if !wholeProcess {
				ns = 1000 * stray()
			}
			if i == 0 {
				ns *= slowdown
			} else if m.humps && i%10 == 1 && m.IntN(3) == 0 {
				ns *= 1.25
			}
			shared := m.NormFloat64()
			for clock := range 2 {
				noise := spread * (0.8*shared + 0.6*m.NormFloat64())
				timings[2*i+clock] = append(timings[2*i+clock], ns*math.Exp(noise))
			}
		}
	}
	return timings
}

func testOf(before, after [][]float64) ChangeTest {
	family := make([][2][]float64, len(before))
	for i := range family {
		family[i] = [2][]float64{before[i], after[i]}
	}
	return NewChangeTest(0.05, family)
}

func TestUnchangedRunsRarelyFail(t *testing.T) {
	for _, tc := range []struct {
		name                string
		rounds              int
		wholeProcess, humps bool
		busy                float64 // times the usual spread
	}{
		{"stray processes", 7, true, false, 1},
		{"stray cases", 7, false, false, 1},
		{"two levels", 7, true, true, 1},
		{"quick", 3, false, false, 1},
		{"quick on a busy machine", 3, false, false, 8},
	} {
		const trials = 200
		m, failed := newMachine(1, tc.rounds), 0
		m.humps = tc.humps
		for i := range m.spreads {
			m.spreads[i] *= tc.busy
		}
		for range trials {
			before, after := m.run(1, tc.wholeProcess), m.run(1, tc.wholeProcess)
			test := testOf(before, after)
			for i := range before {
				if test.Judge(before[i], after[i], 0, Allowance{}).Verdict == Slower {
					failed++
					break
				}
			}
		}
		t.Logf("%s: %d of %d unchanged comparisons failed", tc.name, failed, trials)
		if failed > trials/20 {
			t.Errorf("%s: more than 1 in 20", tc.name)
		}
	}
}

func TestSlowdownsAreCaught(t *testing.T) {
	for _, tc := range []struct {
		rounds   int
		slowdown float64
		share    float64
	}{
		{7, 1.15, 0.95},
		{3, 2, 0.9}, // of three old rounds, one strays up to the new level 6 times in 100
	} {
		const trials = 2000
		m, caught, covered := newMachine(2, tc.rounds), 0, 0
		// The other cases matter only through the test that they set, so they are drawn once.
		test := testOf(m.run(1, true), m.run(1, true))
		m.spreads = m.spreads[:1]
		for range trials {
			before, after := m.run(1, true), m.run(tc.slowdown, true)
			host := test.Judge(before[0], after[0], 0, Allowance{})
			if host.Verdict == Slower || test.Judge(before[1], after[1], 0, Allowance{}).Verdict == Slower {
				caught++
			}
			if host.Change.Lo <= tc.slowdown-1 && tc.slowdown-1 <= host.Change.Hi {
				covered++
			}
		}
		t.Logf("%d rounds, x%v: caught %d, and the interval held the truth in %d, of %d", tc.rounds, tc.slowdown, caught, covered, trials)
		if float64(caught) < trials*tc.share || covered < trials*93/100 {
			t.Errorf("%d rounds, x%v: too few", tc.rounds, tc.slowdown)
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
		test := testOf([][]float64{a}, [][]float64{b})
		there, back := test.Judge(a, b, 0, Allowance{}), test.Judge(b, a, 0, Allowance{})
		if e := there.Change; back.Verdict != mirror[there.Verdict] || e.Lo > e.Value+1e-12 || e.Hi < e.Value-1e-12 ||
			math.Abs(math.Log1p(e.Lo)+math.Log1p(back.Change.Hi)) > 1e-9 {
			t.Fatalf("%v one way and %v the other", there, back)
		}
	})
}
