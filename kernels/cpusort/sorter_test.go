package cpusort

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"testing"
)

// orders make key i of count. A 32-bit key keeps the low half.
var orders = map[string]func(random *rand.Rand, i, count uint64) uint64{
	"random":  func(r *rand.Rand, _, _ uint64) uint64 { return r.Uint64() },
	"sorted":  func(_ *rand.Rand, i, _ uint64) uint64 { return i / 2 * 7 },
	"reverse": func(_ *rand.Rand, i, _ uint64) uint64 { return ^(i / 2 * 7) },
	"few":     func(r *rand.Rand, _, _ uint64) uint64 { return r.Uint64N(16) * 0x9e3779b97f4a7c15 },
	"hundreds": func(r *rand.Rand, _, _ uint64) uint64 {
		return r.Uint64N(maxDistinct+1) * r.Uint64N(2) * 0xbf58476d1ce4e5b9
	},
	"half zero": func(r *rand.Rand, _, _ uint64) uint64 { return r.Uint64() * r.Uint64N(2) },
	"small":     func(r *rand.Rand, _, _ uint64) uint64 { return r.Uint64N(13) },
	"all ones":  func(*rand.Rand, uint64, uint64) uint64 { return 1<<64 - 1 },
	"extremes":  func(r *rand.Rand, _, _ uint64) uint64 { return r.Uint64N(4) - 2 },
	"skewed":    func(r *rand.Rand, _, _ uint64) uint64 { return r.Uint64() >> r.UintN(64) },
	"clusters":  func(r *rand.Rand, _, _ uint64) uint64 { return r.Uint64() & 0xc000_0300_c000_00ff },
	"pipe":      func(_ *rand.Rand, i, count uint64) uint64 { return min(i, count-i) },
	"outlier": func(r *rand.Rand, i, count uint64) uint64 {
		if i == count-1 {
			return 1<<64 - 1
		}
		return r.Uint64N(5000)
	},
}

func makeKeys[K Key](order string, count int, seed uint64) []K {
	random, key := rand.New(rand.NewPCG(seed, 0)), orders[order]
	keys := make([]K, count)
	for i := range keys {
		keys[i] = K(key(random, uint64(i), uint64(count)))
	}
	return keys
}

// sleepingBarrier lets tests have far more workers than cores.
func sleepingBarrier(workers int) (meet func()) {
	arrived, passed, gate := 0, 0, sync.NewCond(new(sync.Mutex))
	return func() {
		gate.L.Lock()
		defer gate.L.Unlock()
		turn := passed
		if arrived++; arrived == workers {
			arrived, passed = 0, passed+1
			gate.Broadcast()
		}
		for passed == turn {
			gate.Wait()
		}
	}
}

func runWorkers[K Key](s *Sorter[K], workers, reps int, meet func()) {
	var group sync.WaitGroup
	for worker := range workers {
		group.Go(func() {
			for range reps {
				s.Sort(worker, meet)
			}
		})
	}
	group.Wait()
}

// check sorts the Sorter's input once, and then thrice with no pause between.
func check[K Key](t *testing.T, what string, s *Sorter[K], workers int) {
	t.Helper()
	input, want := slices.Clone(s.src), slices.Clone(s.src)
	slices.Sort(want)
	for _, reps := range []int{1, 3} {
		for i := range s.dst {
			s.dst[i] = ^want[i]
		}
		runWorkers(s, workers, reps, sleepingBarrier(workers))
		if !slices.Equal(s.dst, want) || !slices.Equal(s.src, input) {
			t.Fatalf("%s, %d keys, %d workers, %+v: sorted right: %t; input kept: %t",
				what, len(input), workers, s.plan, slices.Equal(s.dst, want), slices.Equal(s.src, input))
		}
	}
}

// checkOrders gives one Sorter every order in turn.
func checkOrders[K Key](t *testing.T, count, workers int) {
	t.Helper()
	s := New(make([]K, count), make([]K, count), workers)
	for order := range orders {
		copy(s.src, makeKeys[K](order, count, uint64(workers*count)))
		check(t, order, s, workers)
	}
}

// eachEngine runs with the vector sort, where the CPU has it, and without.
func eachEngine(run func(name string)) {
	defer func(had bool) { hasVectors = had }(hasVectors)
	if hasVectors {
		run("vector")
	}
	hasVectors = false
	run("radix")
}

func eachKind(t *testing.T, test32, test64 func(*testing.T)) {
	eachEngine(func(engine string) {
		t.Run(engine+"/u32", test32)
		t.Run(engine+"/u64", test64)
	})
}

func TestEverySmallCount(t *testing.T) {
	eachKind(t, everySmallCount[uint32], everySmallCount[uint64])
}

func everySmallCount[K Key](t *testing.T) {
	for count := range 600 {
		checkOrders[K](t, count, 1+count%3)
	}
}

func TestCountsAndWorkers(t *testing.T) {
	eachKind(t, countsAndWorkers[uint32], countsAndWorkers[uint64])
}

func countsAndWorkers[K Key](t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, workers := range []int{1, 2, 3, 4, 7, 16, 33, 64, 200} {
		for _, scale := range []int{1 << 10, 1 << 12, 1 << 14} {
			checkOrders[K](t, scale+random.IntN(2*scale), workers)
		}
	}
}

// Plans that long inputs get are forced here on short ones.
func TestSplits(t *testing.T) { eachKind(t, splits[uint32], splits[uint64]) }

func splits[K Key](t *testing.T) {
	const count = 20011
	for _, p := range []plan{{1, 4, 3000}, {2, 11, 20}, {5, 8, 0}, {200, 11, 12}} {
		s := newSorter(make([]K, count), make([]K, count), p)
		for order := range orders {
			copy(s.src, makeKeys[K](order, count, 1))
			check(t, order, s, p.active+2)
		}
	}
}

func TestLongInput(t *testing.T) { eachKind(t, longInput[uint32], longInput[uint64]) }

func longInput[K Key](t *testing.T) {
	for order, count := range map[string]int{"random": 1<<20 + 17, "outlier": 400_009, "clusters": 400_009} {
		src := makeKeys[K](order, count, 1)
		want := slices.Clone(src)
		slices.Sort(want)
		for _, workers := range []int{1, 2, 16, 200} {
			dst := make([]K, count)
			runWorkers(New(dst, src, workers), workers, 1, sleepingBarrier(workers))
			if !slices.Equal(dst, want) {
				t.Errorf("%s, %d workers: wrong", order, workers)
			}
		}
	}
}

// One key is out of order, at each place near the start, the end, and where two workers' parts join.
func TestNearlyOrdered(t *testing.T) { eachKind(t, nearlyOrdered[uint32], nearlyOrdered[uint64]) }

func nearlyOrdered[K Key](t *testing.T) {
	const count = 2*keysPerSplitter + 70
	s := New(make([]K, count), make([]K, count), 2)
	for _, flip := range []K{0, ^K(0)} {
		for _, near := range []int{0, count/2 - 20, count - 41} {
			for at := near; at < near+40; at++ {
				for i := range s.src {
					s.src[i] = K(i) ^ flip
				}
				s.src[at], s.src[at+1] = s.src[at+1], s.src[at]
				check(t, fmt.Sprint("swapped at ", at), s, 2)
			}
		}
	}
}

func TestBadPivotsFallBackToRadix(t *testing.T) {
	if !hasVectors {
		t.Skip("this CPU has no quicksort")
	}
	for levels := range 4 {
		src, dst := makeKeys[uint64]("random", 9000, 1), make([]uint64, 9000)
		w := new(workspace[uint64])
		w.quickSpan(dst, src, make([]uint64, len(src)), span[uint64]{high: 1<<64 - 1, levels: levels})
		if slices.Sort(src); !slices.Equal(dst, src) || w.digits == (digitCounts{}) {
			t.Errorf("after %d levels: sorted right: %t; radix unused: %t", levels, slices.Equal(dst, src), w.digits == digitCounts{})
		}
	}
}

func TestMemory(t *testing.T) { eachKind(t, memory[uint32], memory[uint64]) }

func memory[K Key](t *testing.T) {
	for _, count := range []int{1, 5000, 300_000} {
		src, dst := make([]K, count), make([]K, count)
		for _, workers := range []int{1, 2, 200} {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			s := New(dst, src, workers)
			runtime.ReadMemStats(&after)
			if took, most := after.TotalAlloc-before.TotalAlloc, ScratchBytes[K](uint64(count), workers); took > most {
				t.Errorf("%d keys, %d workers: New took %d bytes, over %d", count, workers, took, most)
			}
			for _, order := range []string{"random", "sorted", "few"} {
				copy(src, makeKeys[K](order, count, 1))
				if allocations := allocationsPerSort(s, workers); allocations != 0 {
					t.Errorf("%s, %d keys, %d workers: %v allocations a sort", order, count, workers, allocations)
				}
			}
		}
	}
}

func allocationsPerSort[K Key](s *Sorter[K], workers int) float64 {
	const runs = 4
	meet := spinningBarrier(workers, runtime.Gosched) // a goroutine that sleeps may allocate
	sort := func(worker int) {
		s.Sort(worker, meet)
		meet()
	}
	var group sync.WaitGroup
	defer group.Wait()
	for worker := 1; worker < workers; worker++ {
		group.Go(func() {
			for range runs + 1 { // AllocsPerRun warms up once
				sort(worker)
			}
		})
	}
	return testing.AllocsPerRun(runs, func() { sort(0) })
}

func TestKeysViewsBytes(t *testing.T) {
	data := make([]byte, 16)
	Keys[uint32](data)[3] = 1<<32 - 1
	if keys := Keys[uint64](data); len(keys) != 2 || keys[0] != 0 || keys[1] == 0 || data[12] != 255 {
		t.Errorf("keys %x, bytes %x", keys, data)
	}
}
