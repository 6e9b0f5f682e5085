package collect

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"vkperf/collect/sample"
	"vkperf/gpu"
)

// samplesTaken feeds a rule invented times, in microseconds.
func samplesTaken(r rule, timeOf func(i int) float64) int {
	var times []float64
	var spent time.Duration
	for !r.enough(times, spent) {
		times = append(times, 1000*timeOf(len(times)))
		spent += time.Duration(times[len(times)-1])
	}
	return len(times)
}

func TestStoppingRules(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	steady := func(int) float64 { return 10 }
	noisy := func(int) float64 { return 10 + 10*random.Float64() }
	slow := func(int) float64 { return 1e6 }
	ramp := func(i int) float64 { return math.Max(10, 100*math.Pow(0.95, float64(i))) } // level from 45 on
	tight := untilTight{fewest: 3, wanted: 20, most: 100, budget: time.Second}
	for _, c := range []struct {
		name        string
		rule        rule
		times       func(int) float64
		least, most int
	}{
		{"no warm-up", exactly(0), steady, 0, 0},
		{"a warm-up of steady times", untilSettled{budget: time.Second}, steady, 10, 10},
		{"a warm-up during a ramp", untilSettled{budget: time.Second}, ramp, 45, 55},
		{"a warm-up with a least time", untilSettled{least: time.Millisecond, budget: time.Second}, steady, 100, 100},
		{"a warm-up of a slow kernel", untilSettled{budget: time.Second}, slow, 1, 1},
		{"steady samples", tight, steady, 20, 20},
		{"noisy samples", tight, noisy, 100, 100},
		{"slow samples", tight, slow, 3, 3},
		{"a sustained run", lasting(time.Second), steady, 100_000, 100_000},
	} {
		if n := samplesTaken(c.rule, c.times); n < c.least || n > c.most {
			t.Errorf("%s: took %d, want %d to %d", c.name, n, c.least, c.most)
		}
	}
}

// climb follows a ladder as admit does, and returns the longest execution that it would make.
func climb(cost func(size uint64) time.Duration, size uint64) (longest time.Duration, reached bool) {
	for l := ladder(nil); l.top().Size < size; {
		next := l.next(size, 1)
		if l.predict(next, true) > DefaultMaxDispatch {
			return longest, false
		}
		longest, l = max(longest, cost(next)), l.with(next, cost(next))
	}
	return longest, true
}

func TestTheProbeStopsShortOfAWatchdog(t *testing.T) {
	for name, cost := range map[string]func(uint64) time.Duration{
		"linear":    func(n uint64) time.Duration { return 50*time.Microsecond + time.Duration(700*n) },
		"n log n":   func(n uint64) time.Duration { return time.Duration(30 * float64(n) * math.Log2(float64(n)+1)) },
		"quadratic": func(n uint64) time.Duration { return 50*time.Microsecond + time.Duration(float64(n)*float64(n)/100) },
	} {
		for size := uint64(1); size < 1<<30; size += size/7 + 1 {
			longest, reached := climb(cost, size)
			if longest > 450*time.Millisecond || !reached && cost(size) < 300*time.Millisecond {
				t.Errorf("%s, size %d, which takes %v: ran for %v, reached %v", name, size, cost(size), longest, reached)
			}
		}
	}
}

func TestMixedRateIsTheSumOfItsSides(t *testing.T) {
	both := combined(sample.Point{Reps: 2, HostNs: 1000}, sample.Point{Reps: 6, HostNs: 1200})
	if rate := float64(both.Reps) / both.HostNs; both.Reps != 8 || math.Abs(rate-0.007) > 1e-5 {
		t.Errorf("got %+v", both)
	}
}

func TestChoosingDevices(t *testing.T) {
	inventory := Inventory{
		Devices: []gpu.Info{
			{API: gpu.Vulkan, Name: "RTX 4090", Type: gpu.Discrete}, {API: gpu.Vulkan, Name: "llvmpipe", Type: gpu.Software},
			{API: gpu.OpenCL, Name: "pthread", Type: gpu.Software}, {API: sample.BackendCPU, Name: "EPYC"},
		},
		Missing: []Missing{{gpu.CUDA, "install it"}},
	}
	for _, c := range []struct{ backends, picks, want string }{
		{"", "", "RTX 4090,EPYC"},
		{"vulkan opencl", "", "RTX 4090,pthread,EPYC"},
		{"", "LLVM", "llvmpipe,EPYC"},
		{"", "2 4090", "RTX 4090,pthread,EPYC"},
		{"cpu", "", "EPYC"},
		{"opencl", "0", `no device matches "0"`},
		{"cuda", "", "cuda: install it"},
	} {
		var names []string
		chosen, err := inventory.choose(strings.Fields(c.backends), strings.Fields(c.picks))
		for _, d := range chosen {
			names = append(names, d.Name)
		}
		if got := strings.Join(names, ","); err == nil && got != c.want || err != nil && !strings.HasPrefix(err.Error(), c.want) {
			t.Errorf("--backend %q --device %q: got %s, %v; want %s", c.backends, c.picks, got, err, c.want)
		}
	}
	inventory.Devices = slices.Delete(inventory.Devices, 0, 1)
	if chosen, err := inventory.choose(nil, nil); len(chosen) != 3 {
		t.Errorf("with no hardware: %v, %v", chosen, err)
	}
}
