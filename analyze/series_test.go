package analyze

import (
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"vkperf/analyze/analyzetest"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

func TestTheRoundIsTheUnitOfEvidence(t *testing.T) {
	c := sample.Case{Run: "r", Backend: "vulkan", Workload: "k", Variant: sample.Resident, Size: 10}
	point := func(round int32, reps uint32, ns float64) sample.Point {
		return sample.Point{Round: round, Reps: reps, AtUs: nan, HostNs: ns, DeviceNs: nan}
	}
	// One round has most of the samples, and the series comes in two parts, out of order.
	first := []sample.Point{point(3, 1, 900), point(1, 4, 400), point(3, 1, 900), point(3, 1, 1000)}
	set := sample.Set{Series: []sample.Series{{Case: c, Points: slices.Clone(first)}, {Case: c, Points: []sample.Point{point(2, 1, 200)}}}}
	s := Measure(set).Series[0]
	if s.Rounds != 3 || s.Samples != 5 || s.Host.Value != 200 || s.Host.Min != 100 || s.Host.Mean != 620 || s.Host.Max != 1000 || s.Rate.Value != 5e7 {
		t.Errorf("got %+v", s)
	}
	analyzetest.CheckNear(t, "p99", s.Host.P99, 996, analyzetest.Exact)
	if s.Host.HasInterval() || s.GPU.Known() || s.Verified || !HasWarning(s.Warnings, WarnFewRounds) {
		t.Errorf("got %+v", s)
	}
	if set.Series[0].Points[1].Round != first[1].Round {
		t.Error("the input was rearranged")
	}
}

func TestWarningsOnASeries(t *testing.T) {
	const samples = 40
	device := func(factor float64) func(int, *sample.Point) {
		return func(_ int, p *sample.Point) { p.DeviceNs = factor * p.HostNs }
	}
	for name, c := range map[string]struct {
		ns         float64
		facts      []string
		bend       func(i int, p *sample.Point)
		want       WarningKind
		showDevice bool
	}{
		"clean":                 {ns: 5e6, bend: device(0.98), showDevice: true},
		"a short kernel":        {ns: 5e4, bend: device(0.02), showDevice: true},
		"a copy on the host":    {ns: 5e6, facts: []string{sample.FactPath, sample.PathHost}, bend: device(0.02), showDevice: true},
		"every device time 0":   {ns: 5e6, bend: device(0), want: WarnNoTimer},
		"device above host":     {ns: 5e6, bend: device(1.5), want: WarnTimerUnits},
		"device 42 times below": {ns: 5e6, bend: device(1.0 / 42), want: WarnTimerUnits, showDevice: true},
		"an end before its start": {ns: 5e6, want: WarnNoTimer, bend: func(i int, p *sample.Point) {
			p.DeviceNs = p.HostNs
			if i == 9 {
				p.DeviceNs = 52.08 * (1 << 36)
			}
		}},
		"a coarse device timer": {ns: 1e4, facts: []string{sample.FactTimerResolution, "1000"}, bend: device(0.3), want: WarnDeviceResolution, showDevice: true},
		"a coarse host clock":   {ns: 400, facts: []string{sample.FactHostResolution, "100"}, want: WarnResolution},
		"no time at all":        {ns: 0, want: WarnResolution},
		"rounds slide up":       {ns: 1e5, want: WarnDrift, bend: func(_ int, p *sample.Point) { p.HostNs *= 1 + 0.05*float64(p.Round-1) }},
		"rounds slide down":     {ns: 1e5, want: WarnDrift, bend: func(_ int, p *sample.Point) { p.HostNs *= 1 - 0.05*float64(p.Round-1) }},
		"samples slide":         {ns: 1e5, want: WarnDrift, bend: func(i int, p *sample.Point) { p.HostNs *= 1.3 - 0.3*float64(i%samples)/samples }},
		"two levels":            {ns: 1e5, want: WarnScatter, bend: func(i int, p *sample.Point) { p.HostNs *= 1 + 0.5*float64(i%3/2) }},
		"one stray process":     {ns: 16000, bend: func(_ int, p *sample.Point) { p.HostNs *= 1 + 2*float64(p.Round/7) }},
		"two busy rounds":       {ns: 16000, bend: func(_ int, p *sample.Point) { p.HostNs *= 1 + 9*float64(p.Round/6) }},
		"rare slow samples":     {ns: 1e5, bend: func(i int, p *sample.Point) { p.HostNs *= 1 + 50*float64(i%20/19) }},
	} {
		lab := analyzetest.NewLab(1)
		lab.Samples, lab.RoundNoise, lab.SampleNoise = samples, 0.005, 0.02
		lab.Fact(sample.Case{}, c.facts...)
		points := lab.Time(lab.GPU("k", sample.Resident), 1000, "", c.ns)
		lab.Section(lab.GPU("k", sample.Resident), 1000, "pass", 10)
		for i := range points {
			if c.bend != nil {
				c.bend(i, &points[i])
			}
		}
		series := Measure(lab.Set).Series
		s := series[0]
		if c.want == "" && len(s.Warnings) > 0 || c.want != "" && (len(s.Warnings) != 1 || s.Warnings[0].Kind != c.want || s.Warnings[0].Remedy == "") {
			t.Errorf("%s: warnings %v, want %q", name, s.Warnings, c.want)
		}
		if s.GPU.Known() != c.showDevice || math.IsInf(s.Rate.Value, 0) {
			t.Errorf("%s: device time %v, rate %v", name, s.GPU.Value, s.Rate.Value)
		}
		if timerBroken := c.want.OfDeviceClock() && !c.showDevice; series[1].GPU.Known() == timerBroken {
			t.Errorf("%s: its section's device time is %v", name, series[1].GPU.Value)
		}
	}
}

// Busy cores scatter the rounds widely, and give the samples a long tail.
func TestNoiseAloneSeldomWarns(t *testing.T) {
	for _, samples := range []int{5, 12, 40, 200} {
		lab := analyzetest.NewLab(uint64(samples))
		lab.Samples, lab.RoundNoise, lab.SampleNoise = samples, 0.15, 0.1
		for size := range uint64(500) {
			lab.Time(lab.GPU("k", sample.Resident), size+1, "", 1e5)
		}
		analyzetest.ScaleTimes(lab.Series, func(int, sample.Point) float64 { return math.Exp(max(0, lab.Random.ExpFloat64()-2)) })
		warned := lists.Filter(Measure(lab.Set).Series, func(s *Series) bool { return len(s.Warnings) > 0 })
		if t.Logf("%d samples a round: %d of 500 series warn", samples, len(warned)); len(warned) > 5 {
			t.Errorf("too many; the first: %v", warned[0].Warnings)
		}
	}
}

func TestDriftShowsThroughNoise(t *testing.T) {
	lab := analyzetest.NewLab(1)
	lab.RoundNoise, lab.SampleNoise = 0.02, 0.02
	for size := range uint64(200) {
		lab.Time(lab.GPU("k", sample.Resident), size+1, "", 1e5)
	}
	analyzetest.ScaleTimes(lab.Series, func(_ int, p sample.Point) float64 { return 1 + 0.05*float64(p.Round-1) })
	if found := lists.Filter(Measure(lab.Set).Series, func(s *Series) bool { return HasWarning(s.Warnings, WarnDrift) }); len(found) < 180 {
		t.Errorf("a slide of 30%% was found in %d of 200 series", len(found))
	}
}

func TestRunsAndDevices(t *testing.T) {
	lab := analyzetest.NewLab(1)
	gpu := lab.GPU("", "")
	lab.Fact(sample.Case{Run: lab.Run}, sample.FactStarted, "2027-01-02T08:00:00Z")
	lab.Fact(gpu, sample.FactType, sample.TypeSoftware, sample.FactTimerResolution, "0")
	lab.Facts = append(lab.Facts,
		sample.Fact{Case: gpu, Round: 1, Name: sample.FactTemperature, Value: "60"},
		sample.Fact{Case: gpu, Round: 2, Name: sample.FactTemperature, Value: "85"},
		sample.Fact{Case: gpu, Round: 2, Name: sample.FactThrottled, Value: "heat"})
	r := Measure(lab.Set)
	d := r.Devices[0]
	if !r.Runs[0].Incomplete || !d.Software || len(d.Facts) != 2 || len(d.Readings) != 2 || d.Readings[1].TemperatureC != 85 || d.Readings[0].Throttled != "" {
		t.Errorf("run %+v, device %+v", r.Runs[0], d)
	}
	for _, kind := range []WarningKind{WarnIncomplete, WarnNoTimer, WarnThrottled} {
		if !HasWarning(r.Warnings, kind) {
			t.Errorf("no %s among %v", kind, r.Warnings)
		}
	}
}

func TestViewsOfSamplesAreBoundedAndLoseNothing(t *testing.T) {
	lab := analyzetest.NewLab(1)
	lab.Samples = 1000
	lab.Time(lab.GPU("k", sample.Resident), 1, "", 100)[4321].HostNs = 900
	s := Measure(lab.Set).Series[0]
	for _, limit := range []int{3, 70, 10000} {
		trace, count, slowest := s.Trace(HostClock, limit), 0, 0.0
		for _, p := range trace {
			count, slowest = count+p.Samples, max(slowest, p.Max)
		}
		if len(trace) > limit || count != 7000 || slowest != 900 {
			t.Errorf("limit %d: %d points of %d samples, the slowest %v", limit, len(trace), count, slowest)
		}
	}
	if got := s.Histogram(HostClock, []float64{100, 500, 900}); !slices.Equal(got, []float64{6999.0 / 7000, 1.0 / 7000}) {
		t.Errorf("histogram %v", got)
	}
	if got := s.Quantiles(HostClock, 0.5, 1); !slices.Equal(got, []float64{100, 900}) || s.Quantiles(DeviceClock, 0.5) != nil {
		t.Errorf("quantiles %v", got)
	}
}

func millionSamples(series int) sample.Set {
	lab := analyzetest.NewLab(1)
	lab.Samples, lab.RoundNoise, lab.SampleNoise = 1_000_000/series/lab.Rounds, 0.02, 0.1
	for size := range uint64(series) {
		points := lab.Time(lab.GPU("k", sample.Resident), size+1, "", 1e5)
		for i := range points {
			points[i].DeviceNs = 0.9 * points[i].HostNs
		}
	}
	return lab.Set
}

// Even in one series, a million samples need only one buffer of their times.
func TestAnalysisDoesNotCopyTheSamples(t *testing.T) {
	set := millionSamples(1)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	Measure(set)
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 10<<20 {
		t.Errorf("allocated %d bytes", allocated)
	}
}

func BenchmarkAnalyzeAMillionSamples(b *testing.B) {
	set := millionSamples(500)
	b.ReportAllocs()
	for b.Loop() {
		Measure(set)
	}
}

func TestDroppedDeviceTimesAreCounted(t *testing.T) {
	for name, c := range map[string]struct {
		deviceNs []float64 // of the first round
		facts    []string
		want     string
	}{
		"gaps":                      {[]float64{90, nan, 90, nan, nan}, nil, "3 of its device times"},
		"fewer separate executions": {[]float64{90, 90, 90, nan, nan}, []string{sample.FactDeviceTime, sample.DeviceTimeSeparate}, ""},
		"a gap among those":         {[]float64{90, nan, 90, nan, nan}, []string{sample.FactDeviceTime, sample.DeviceTimeSeparate}, "1 of its device times"},
		"counted by collect":        {[]float64{nan, nan, nan, nan, nan}, []string{sample.FactDropped, "5"}, "5 of its device times"},
		"left in the file":          {[]float64{90, 1e17, 90, 1e17, 90}, nil, "2 of 5 device times are impossible"},
	} {
		lab := analyzetest.NewLab(1)
		lab.Rounds = 1
		lab.Fact(sample.Case{}, c.facts...)
		points := lab.Time(lab.GPU("k", sample.Resident), 1, "", 100)
		for i, ns := range c.deviceNs {
			points[i].DeviceNs = ns
		}
		got := lists.Filter(Measure(lab.Set).Series[0].Warnings, func(w Warning) bool { return w.Kind.OfDeviceClock() })
		if len(got) != min(len(c.want), 1) || len(got) > 0 && !strings.HasPrefix(got[0].Problem, c.want) {
			t.Errorf("%s: %v", name, got)
		}
	}
}

func TestANamePaddedWithNULsIsTheSameName(t *testing.T) {
	set, err := sample.Read("padded.csv", strings.NewReader("backend,device,workload,host_ns\nvulkan,V3D\x00\x00,k\x00,5\nvulkan,V3D,k,7\n"))
	if r := Measure(set); err != nil || len(r.Series) != 1 || r.Series[0].Device != "V3D" || r.Series[0].Samples != 2 {
		t.Errorf("got %v and %v", r.Series, err)
	}
}
