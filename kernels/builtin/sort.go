package builtin

import (
	"fmt"
	"math"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"unsafe"

	"vkperf/gpu"
	"vkperf/kernels"
	"vkperf/kernels/cpusort"
	"vkperf/shaders"
)

const (
	paramOrder  = "order"
	paramLayout = "layout"

	slabWidth  = 256
	slabHeight = 4
	slabKeys   = slabWidth * slabHeight

	maxSortKeys = 1 << 31 // ranks have 32 bits, padding included
	fewValues   = 16
)

func sortWorkload[K cpusort.Key]() *kernels.Workload {
	keyBytes := uint64(unsafe.Sizeof(K(0)))
	return &kernels.Workload{
		Name: fmt.Sprint("sort-u", 8*keyBytes), Summary: fmt.Sprintf("sort %d-bit keys", 8*keyBytes), Unit: "key",
		BytesPerUnit: float64(2 * keyBytes),
		Params: []kernels.Param{
			{Name: paramOrder, Values: []string{"random", "sorted", "reverse", "few", "skewed"}, OnCPU: true},
			{Name: paramLayout, Values: []string{"linear", "slab"}},
		},
		Sizes:      kernels.Sweep(16, 1<<24),
		QuickSizes: []uint64{1 << 11, 1 << 14, 1 << 17, 1 << 20}, // each further size needs kernels of its own compiled
		Baseline:   &kernels.Baseline{Name: cpusort.Algorithm()},
		Hash:       hashOf(shaders.SortOf(int(keyBytes / 4)).Programs()...),
		Batch:      sortBatch[K],
	}
}

// sortBatch sorts from one buffer into another, so every execution meets the same unsorted keys.
func sortBatch[K cpusort.Key](request kernels.Request) (*kernels.Batch, error) {
	count, keyBytes := request.Size, uint64(unsafe.Sizeof(K(0)))
	if count > maxSortKeys {
		return nil, gpu.Unsupported("the sort takes at most %d keys", uint64(maxSortKeys))
	}
	keys := sortInput[K]{request}
	slab := request.Params[paramLayout] == "slab"
	batch := &kernels.Batch{
		Buffers: []kernels.Buffer{
			{Name: "input", Role: kernels.In, Bytes: count * keyBytes, Fill: func(offset uint64, data []byte) {
				keys.fill(offset/keyBytes, cpusort.Keys[K](data))
			}},
			{
				Name: "output", Role: kernels.Out, Bytes: count * keyBytes, ElementBytes: int(keyBytes), UnitBytes: keyBytes, Expect: keys.expect(slab),
				Describe: func(index uint64) string {
					return fmt.Sprintf("tile %d, from key %d", index/slabKeys, index/slabKeys*slabKeys)
				},
			},
		},
		HostBytes: count * keyBytes,
	}
	if request.Device == nil {
		batch.HostBytes += cpusort.ScratchBytes[K](count, runtime.NumCPU())
		batch.CPU = func(buffers [][]byte, workers int) (kernels.Share, error) {
			return cpusort.New(cpusort.Keys[K](buffers[1]), cpusort.Keys[K](buffers[0]), workers).Sort, nil
		}
		return batch, nil
	}

	sorter, err := newGPUSort(request.Device, count, int(keyBytes/4), slab)
	if err != nil {
		return nil, err
	}
	batch.Buffers[0].Bytes, batch.Buffers[1].Bytes = sorter.paddedInput()*keyBytes, sorter.padded()*keyBytes
	batch.Buffers = append(batch.Buffers, sorter.scratch()...)
	batch.Plan = planned(request, sorter.steps)
	batch.Facts = map[string]string{
		"algorithm":     sorter.algorithm(),
		"padded_input":  strconv.FormatUint(sorter.paddedInput(), 10),
		"padded_output": strconv.FormatUint(sorter.padded(), 10),
	}
	if slab {
		batch.Facts["slab_width"], batch.Facts["slab_height"] = strconv.Itoa(slabWidth), strconv.Itoa(slabHeight)
	}
	return batch, nil
}

type sortInput[K cpusort.Key] struct{ kernels.Request }

// fill writes the keys from index first. The input's padding gets keys like any
// others, which a sort must leave out.
func (in sortInput[K]) fill(first uint64, keys []K) {
	last := uint64(^K(0))
	gap := last / in.Size
	order := in.Params[paramOrder]
	for i := range keys {
		index := first + uint64(i)
		random := kernels.Random(in.Seed, index)
		switch order {
		case "sorted":
			random = index*gap + random%gap
		case "reverse":
			random = last - index*gap - random%gap
		case "skewed":
			random = uint64(K(random) >> (kernels.Random(^in.Seed, index) % uint64(8*unsafe.Sizeof(K(0)))))
		case "few":
			switch choice := random % fewValues; choice {
			case 0:
				random = 0
			case 1:
				random = math.MaxUint64 // as the padding is
			default:
				random = kernels.Random(^in.Seed, choice)
			}
		}
		keys[i] = K(random)
	}
}

// sorted is the standard library's sort, of the keys of each top byte apart so that all cores help.
func (in sortInput[K]) sorted() []K {
	each := func(visit func(key K, top byte)) {
		some := make([]K, 4096)
		for first := uint64(0); first < in.Size; first += uint64(len(some)) {
			some = some[:min(uint64(len(some)), in.Size-first)]
			in.fill(first, some)
			for _, key := range some {
				visit(key, byte(key>>(8*unsafe.Sizeof(key)-8)))
			}
		}
	}
	var counts [256]int
	each(func(_ K, top byte) { counts[top]++ })
	keys := make([]K, in.Size)
	var buckets [256][]K
	for top, rest := 0, keys; top < len(buckets); top++ {
		buckets[top], rest = rest[:0], rest[counts[top]:]
	}
	each(func(key K, top byte) { buckets[top] = append(buckets[top], key) })
	var sorting sync.WaitGroup
	for _, bucket := range buckets {
		sorting.Go(func() { slices.Sort(bucket) })
	}
	sorting.Wait()
	return keys
}

// expect gives the sorted keys, padded with all-ones keys.
func (in sortInput[K]) expect(slab bool) kernels.Range {
	sorted := sync.OnceValue(in.sorted)
	return func(offset uint64, data []byte) {
		want, keys := sorted(), cpusort.Keys[K](data)
		for i := range keys {
			rank := offset/uint64(unsafe.Sizeof(K(0))) + uint64(i)
			if within := rank % slabKeys; slab {
				rank += within%slabWidth*slabHeight + within/slabWidth - within
			}
			keys[i] = ^K(0)
			if rank < in.Size {
				keys[i] = want[rank]
			}
		}
	}
}
