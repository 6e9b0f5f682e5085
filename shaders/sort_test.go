package shaders_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"

	"pgregory.net/rapid"

	"vkperf/gpu"
	"vkperf/gpu/drivers"
	"vkperf/gpu/testenv"
	"vkperf/kernels"
	"vkperf/kernels/builtin"
	"vkperf/kernels/cpusort"
)

// A sortBench sorts keys that no order of the workload gives.
type sortBench struct {
	device   gpu.Device
	info     gpu.Info // what the sort is told of the device
	compiled map[string]gpu.Kernel
}

// onSortBenches runs a test on every GPU, and on the software drivers of some APIs.
func onSortBenches(t *testing.T, software []gpu.API, test func(*testing.T, *sortBench)) {
	testenv.ValidateVulkan(t)
	ran := false
	for _, driver := range drivers.All {
		infos, _ := driver.List()
		for _, info := range infos {
			if info.Type == gpu.Software && !slices.Contains(software, info.API) {
				continue
			}
			ran = true
			t.Run(fmt.Sprint(info.API, " ", info.Name), func(t *testing.T) {
				device, err := driver.Open(info.Ordinal)
				if err != nil {
					t.Fatal(err)
				}
				b := &sortBench{device, device.Info(), map[string]gpu.Kernel{}}
				test(t, b)
				for _, kernel := range b.compiled {
					err = errors.Join(err, kernel.Close())
				}
				if err := errors.Join(err, device.Close()); err != nil {
					t.Error(err)
				}
			})
		}
	}
	if !ran {
		testenv.Missing(t, "PoCL (pocl-opencl-icd)")
	}
}

func (b *sortBench) compile(source gpu.Source) (_ gpu.Kernel, err error) {
	name := fmt.Sprint(source.Name, source.Constants)
	if b.compiled[name] == nil {
		b.compiled[name], err = b.device.NewKernel(source)
	}
	return b.compiled[name], err
}

// sortOn returns what each of the sort's buffers holds afterwards, by its name.
func sortOn[K cpusort.Key](b *sortBench, keys []K) (_ map[string][]byte, err error) {
	batch, err := builtin.Named(fmt.Sprint("sort-u", 8*unsafe.Sizeof(keys[0]))).Batch(kernels.Request{Size: uint64(len(keys)), Device: &b.info})
	if err != nil {
		return nil, err
	}
	var buffers []gpu.Buffer
	for _, declared := range batch.Buffers {
		buffer, err := b.device.NewBuffer(declared.Bytes, gpu.OnDevice)
		if err != nil {
			return nil, err
		}
		defer func() { _ = buffer.Close() }()
		buffers = append(buffers, buffer)
	}
	if err := buffers[0].Write(func(_ uint64, data []byte) { copy(cpusort.Keys[K](data), keys) }); err != nil {
		return nil, err
	}
	plan, err := batch.Plan(buffers, b.compile)
	if err != nil {
		return nil, err
	}
	recording, err := gpu.Record(b.device, plan, gpu.NoTimers)
	if err != nil {
		return nil, err
	}
	err = errors.Join(recording.Run(), recording.Close())
	held := map[string][]byte{}
	for i, buffer := range buffers {
		err = errors.Join(err, buffer.Read(func(_ uint64, data []byte) { held[batch.Buffers[i].Name] = slices.Clone(data) }))
	}
	return held, err
}

// mustSort checks the order, and returns the buffers.
func mustSort[K cpusort.Key](t rapid.TB, b *sortBench, keys []K) map[string][]byte {
	held, err := sortOn(b, keys)
	if err != nil {
		t.Fatal(err)
	}
	got := cpusort.Keys[K](held["output"])
	for i, want := range slices.Sorted(slices.Values(keys)) {
		if got[i] != want {
			t.Fatalf("key %d of %d is %#x, want %#x", i, len(keys), got[i], want)
		}
	}
	return held
}

func randomKeys(random *rand.Rand, count int, width uint) []uint64 {
	keys := make([]uint64, count)
	for i := range keys {
		keys[i] = random.Uint64() >> (64 - width)
	}
	return keys
}

func TestRankSortOrdersEqualAndExtremeKeys(t *testing.T) {
	onSortBenches(t, gpu.APIs, func(t *testing.T, b *sortBench) {
		b.info.Type = gpu.Discrete
		key := rapid.OneOf(rapid.Uint64(), rapid.SampledFrom([]uint64{0, 1<<32 - 1, 1 << 32, 1<<64 - 2, 1<<64 - 1}))
		rapid.Check(t, func(t *rapid.T) {
			values := rapid.SliceOfN(key, 1, 100).Draw(t, "values")
			random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
			count := 1 + random.IntN(1<<rapid.IntRange(0, 12).Draw(t, "magnitude"))
			wide, narrow := make([]uint64, count), make([]uint32, count)
			for i := range wide {
				wide[i] = values[random.IntN(len(values))]
				narrow[i] = uint32(wide[i])
			}
			mustSort(t, b, wide)
			mustSort(t, b, narrow)
		})
	})
}

// lavapipe takes too long over hundreds of radix sorts.
var withoutLavapipe = []gpu.API{gpu.OpenCL}

// radixKeys is a count that goes to the radix sort on every API.
func (b *sortBench) radixKeys() int {
	if b.info.Type == gpu.Discrete {
		return 1<<18 + 1
	}
	return 1<<14 + 1
}

// The full sort takes twice as long as the one by prefix, so it must run only where it is needed.
func TestFullSortRunsOnlyWherePrefixesFail(t *testing.T) {
	const longestRun = 64 // as in sort_ties.kernel
	// run gives some keys one prefix, which no other key has.
	run := func(length int, low func(i int) uint64) func([]uint64) {
		return func(keys []uint64) {
			for i := range keys {
				keys[i] |= 1 << 56
			}
			for i := range length {
				keys[1+2*i] = 1<<63 + low(i)
			}
		}
	}
	descending := func(i int) uint64 { return uint64(1000 - i) }
	onSortBenches(t, withoutLavapipe, func(t *testing.T, b *sortBench) {
		for _, c := range []struct {
			name     string
			width    uint
			change   func(keys []uint64)
			wantFull bool
		}{
			{"keys of 64 bits", 64, nil, false},
			{"keys of 41 bits", 41, nil, false},
			{"keys of 5 bits", 5, nil, false},
			{"the longest run", 64, run(longestRun, descending), false},
			{"a longer run", 64, run(longestRun+1, descending), true},
			{"a long run of equal keys", 64, run(1000, func(int) uint64 { return 7 }), false},
			{"a wide key that the survey misses", 41, func(keys []uint64) { keys[1] = 1 << 50 }, true},
			{"two tight clusters", 30, func(keys []uint64) { keys[0] = 1 << 63 }, true},
		} {
			keys := randomKeys(rand.New(rand.NewPCG(1, 2)), b.radixKeys(), c.width)
			if c.change != nil {
				c.change(keys)
			}
			lowestBits := cpusort.Keys[uint32](mustSort(t, b, keys)["lowest-bits"])
			if full := lowestBits[1] == 0; full != c.wantFull {
				t.Errorf("%s: whether the full sort ran is %v", c.name, full)
			}
		}
	})
}

func TestRadixSortOrdersClusteredKeys(t *testing.T) {
	onSortBenches(t, withoutLavapipe, func(t *testing.T, b *sortBench) {
		mayWait := b.info.GroupsMayWait || b.info.Type == gpu.Software // PoCL gives each workgroup a thread until it ends
		rapid.Check(t, func(t *rapid.T) {
			b.info.GroupsMayWait = mayWait && rapid.Bool().Draw(t, "chained")
			random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
			keys := randomKeys(random, b.radixKeys()+random.IntN(5000), 1+random.UintN(64))
			for range rapid.IntRange(0, 3).Draw(t, "clusters") {
				centre := rapid.SampledFrom([]uint64{0, 1<<64 - 1, keys[0], keys[1]}).Draw(t, "centre")
				for _, offset := range randomKeys(random, random.IntN(130), random.UintN(40)) {
					keys[random.IntN(len(keys))] = centre ^ offset
				}
			}
			mustSort(t, b, keys)
		})
	})
}
