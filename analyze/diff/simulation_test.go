package diff

import (
	"math"
	"math/rand/v2"
	"testing"

	"vkperf/analyze"
	"vkperf/collect/sample"
)

// A simulation invents the rounds of a default run on one back end, and puts them through Compare.
type simulation struct {
	*rand.Rand
	rounds     int
	spreads    []float64 // of each case's logarithm, between processes
	strayCases bool      // a process that goes astray does so in one case, and not in all
	twoLevels  bool      // a tenth of the cases have two levels, and each process lands on one
	hostShift  float64   // the standard deviation of the logarithm of the host's speed, between runs
}

// The cases are, in turn, a kernel, a kernel, a round trip, a floor and a one-core baseline.
const simulatedCases = 170

func newSimulation(rounds int, busy float64) *simulation {
	s := &simulation{Rand: rand.New(rand.NewPCG(1, 5)), rounds: rounds}
	for range simulatedCases {
		s.spreads = append(s.spreads, busy*(0.001+0.089*s.Float64())) // as on an H100: 0.1% for a copy, 9% for a fence
	}
	return s
}

// simulatedCase returns a case, and the part of its time that is the host's.
func simulatedCase(i int) (c sample.Case, hostShare float64) {
	c = edited(onGPU, func(c *sample.Case) { c.Size = uint64(i + 1) })
	switch i % 5 {
	case 2:
		c.Variant = sample.Roundtrip
	case 3:
		c.Workload, c.Variant = analyze.Dispatch, sample.Chain
	case 4:
		c.Backend, c.Device, c.Variant = onCPU.Backend, onCPU.Device, onCPU.Variant
	default:
		return c, 0.3
	}
	return c, 1
}

// run makes one process in fifty 1.3 to 3 times slower.
func (s *simulation) run() sample.Set {
	stray := func() float64 {
		if s.IntN(50) > 0 {
			return 1
		}
		return 1.3 + 1.7*s.Float64()
	}
	set := sample.Set{Series: make([]sample.Series, len(s.spreads))}
	host := math.Exp(s.hostShift * s.NormFloat64())
	for round := range s.rounds {
		ofProcess := stray()
		for i, spread := range s.spreads {
			c, share := simulatedCase(i)
			ns := 1e5 * ofProcess
			if s.strayCases {
				ns = 1e5 * stray()
			}
			if s.twoLevels && i%10 == 1 && s.IntN(3) == 0 {
				ns *= 1.25
			}
			shared := s.NormFloat64()
			noise := func() float64 { return math.Exp(spread * (0.8*shared + 0.6*s.NormFloat64())) }
			p := sample.Point{Round: int32(round + 1), Reps: 1, AtUs: nan, HostNs: ns * (1 - share + share*host) * noise(), DeviceNs: nan}
			if share < 1 {
				p.DeviceNs = ns * (1 - share) * noise()
			}
			set.Series[i].Case, set.Series[i].Points = c, append(set.Series[i].Points, p)
		}
	}
	return set
}

func TestSimulatedRuns(t *testing.T) {
	trials := 20
	if *everyPair {
		trials = 200
	}
	with := func(s *simulation, change func(*simulation)) *simulation { change(s); return s }
	for _, c := range []struct {
		name string
		*simulation
		factor, least float64 // a slowdown, and the share of all kernels in which it must be caught
	}{
		{"stray processes", newSimulation(7, 1), 1.15, 0.3},
		{"stray processes", newSimulation(7, 1), 1.5, 0.95},
		{"stray cases", with(newSimulation(7, 1), func(s *simulation) { s.strayCases = true }), 1.5, 0.9},
		{"two levels", with(newSimulation(7, 1), func(s *simulation) { s.twoLevels = true }), 1.5, 0.85},
		{"a host whose speed varies by 15%", with(newSimulation(7, 1), func(s *simulation) { s.hostShift = 0.15 }), 1.5, 0.95},
		{"quick", with(newSimulation(3, 1), func(s *simulation) { s.strayCases = true }), 2, 0.55},
		{"quick on a busy machine", with(newSimulation(3, 8), func(s *simulation) { s.strayCases = true }), 2, 0.03},
	} {
		var failed int
		var kernels, others tally
		for range trials {
			before, after := c.run(), c.run()
			if mustCompare(t, before, after, Options{}).Outcome != Passed {
				failed++
			}
			count(mustCompare(t, before, slowed(after, c.factor, onAGPU), Options{}), &kernels, &others)
		}
		t.Logf("%s: %d of %d unchanged comparisons failed; x%v was caught in %.1f%% of kernels, and %.1f%% of transfers and floors",
			c.name, failed, trials, c.factor, 100*kernels.share(), 100*others.share())
		if failed > trials/20 || kernels.share() < c.least {
			t.Errorf("%s: too many false alarms, or too few caught", c.name)
		}
	}
}
