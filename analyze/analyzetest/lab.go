// Package analyzetest simulates samples whose true times are known, for tests
// of what is made from them.
package analyzetest

import (
	"math"
	"math/rand/v2"

	"vkperf/collect/sample"
)

// A Lab builds the samples of one run. Its fields may change between calls.
type Lab struct {
	sample.Set
	Run             string
	Rounds, Samples int
	RoundNoise      float64 // the standard deviation of the logarithm of a round's time
	SampleNoise     float64 // and of a sample's within its round
	Random          *rand.Rand

	nowUs float64
}

// NewLab returns a Lab of seven rounds of five samples, with no noise.
func NewLab(seed uint64) *Lab {
	return &Lab{Run: "r1", Rounds: 7, Samples: 5, Random: rand.New(rand.NewPCG(seed, 0))}
}

// GPU returns a case on the lab's GPU, with no size.
func (l *Lab) GPU(workload, variant string) sample.Case {
	return sample.Case{Run: l.Run, Backend: "vulkan", Device: "Simulated GPU", Workload: workload, Variant: variant}
}

// CPU returns a case on the lab's CPU, with no size.
func (l *Lab) CPU(workload, variant string) sample.Case {
	return sample.Case{Run: l.Run, Backend: sample.BackendCPU, Device: "Simulated CPU", Workload: workload, Variant: variant}
}

// Fact adds facts, given as names and values in turn.
func (l *Lab) Fact(c sample.Case, namesAndValues ...string) {
	for i := 0; i < len(namesAndValues); i += 2 {
		l.Facts = append(l.Facts, sample.Fact{Case: c, Name: namesAndValues[i], Value: namesAndValues[i+1]})
	}
}

// Time adds a series whose true host time is ns, and returns its points for a test to bend.
func (l *Lab) Time(c sample.Case, size uint64, name string, ns float64) []sample.Point {
	c.Size = size
	points := make([]sample.Point, 0, l.Rounds*l.Samples)
	for round := range l.Rounds {
		level := ns * math.Exp(l.RoundNoise*l.Random.NormFloat64())
		for range l.Samples {
			l.nowUs++
			hostNs := level * math.Exp(l.SampleNoise*l.Random.NormFloat64())
			points = append(points, sample.Point{Round: int32(round + 1), Reps: 1, AtUs: l.nowUs, HostNs: hostNs, DeviceNs: math.NaN()})
		}
	}
	l.Series = append(l.Series, sample.Series{Case: c, Name: name, Points: points})
	return points
}

// Section adds a series that has only a device time.
func (l *Lab) Section(c sample.Case, size uint64, path string, ns float64) {
	points := l.Time(c, size, path, ns)
	for i, p := range points {
		points[i].HostNs, points[i].DeviceNs = math.NaN(), p.HostNs
	}
}

// Line adds verified series whose true time is fixedNs + unitNs x size.
func (l *Lab) Line(c sample.Case, fixedNs, unitNs float64, sizes ...uint64) {
	for _, size := range sizes {
		l.Time(c, size, "", fixedNs+unitNs*float64(size))
		c.Size = size
		l.Fact(c, sample.FactVerified, sample.VerifiedOK)
	}
}

// Sizes returns first, and each size four times the one before, up to last.
func Sizes(first, last uint64) []uint64 {
	var sizes []uint64
	for size := first; size <= last; size *= 4 {
		sizes = append(sizes, size)
	}
	return sizes
}

// ScaleTimes multiplies every host time by what factor gives for its point and the index of that in its series.
func ScaleTimes(series []sample.Series, factor func(i int, p sample.Point) float64) {
	for _, s := range series {
		for i, p := range s.Points {
			s.Points[i].HostNs *= factor(i, p)
		}
	}
}

// WithParams returns c with other params.
func WithParams(c sample.Case, params string) sample.Case {
	c.Params = params
	return c
}

// WithSize returns c with another size.
func WithSize(c sample.Case, size uint64) sample.Case {
	c.Size = size
	return c
}
