package route

import (
	"testing"
	"time"

	"pgregory.net/rapid"

	"vkperf/gpu"
	"vkperf/kernels"
)

func TestChunksCoverTheBatchAndCanBeBound(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		granule := rapid.Uint64Range(1, 12).Draw(t, "granule")
		unitBytes := rapid.SliceOfN(rapid.Uint64Range(1, 300), 1, 3).Draw(t, "bytes of a unit")
		w := &kernels.Workload{Granule: granule, Batch: func(request kernels.Request) (*kernels.Batch, error) {
			batch := &kernels.Batch{Buffers: []kernels.Buffer{{Role: kernels.In, Bytes: 64}}}
			for _, each := range unitBytes {
				bytes := 4 * kernels.CeilDiv(each*request.Size, 4)
				batch.Buffers = append(batch.Buffers, kernels.Buffer{Role: kernels.Out, Bytes: bytes, Padding: bytes - each*request.Size, UnitBytes: each})
			}
			return batch, nil
		}}
		route := Route{In: gpu.Pinned, Out: gpu.Pinned, Chunks: rapid.IntRange(2, 16).Draw(t, "chunks")}
		request := kernels.Request{Size: granule * (16*gpu.WindowAlign + rapid.Uint64Range(0, 1<<20).Draw(t, "more granules"))}
		whole, _ := w.Batch(request)
		chunks, err := route.split(w, request, whole)
		if err != nil || len(chunks) != route.Chunks {
			t.Fatalf("%d chunks, %v", len(chunks), err)
		}
		var next uint64
		for _, c := range chunks {
			if c.first != next || c.count == 0 || c.count%granule != 0 {
				t.Fatalf("%d units from %d, after %d", c.count, c.first, next)
			}
			for _, each := range unitBytes {
				if c.first*each%gpu.WindowAlign != 0 {
					t.Fatalf("a chunk begins at byte %d", c.first*each)
				}
			}
			next += c.count
		}
		if next != request.Size {
			t.Fatalf("%d of %d units", next, request.Size)
		}
	})
}

func TestARoutePaysForSlowMemory(t *testing.T) {
	batch := &kernels.Batch{Buffers: []kernels.Buffer{
		{Role: kernels.In, Bytes: 1000}, {Role: kernels.Out, Bytes: 100}, {Role: kernels.Scratch, Bytes: 1 << 20},
	}}
	costs := func(memory gpu.Memory) (HostCost, error) {
		return map[gpu.Memory]HostCost{gpu.Mapped: {Write: 1, Read: 30}, gpu.Pinned: {Read: 2}}[memory], nil
	}
	for route, want := range map[Route]float64{
		Resident:                              0,
		{In: gpu.Pageable, Out: gpu.Pageable}: 0,
		{In: gpu.Mapped, Out: gpu.Mapped}:     1000 + 3000,
		{In: gpu.Mapped, Out: gpu.Pinned}:     1000 + 200,
	} {
		if got, err := (&Data{Batch: batch, route: route}).HostAccessNs(costs); got != want || err != nil {
			t.Errorf("%+v: got %v ns and %v, want %v", route, got, err, want)
		}
	}
}

func TestMemoryThatIsSlowToAccessIsFound(t *testing.T) {
	special, ordinary := make([]byte, 1000), make([]byte, 1000)
	slowIn := func(slow []byte) func([]byte) int {
		return func(data []byte) int {
			if &data[0] == &slow[0] {
				time.Sleep(10 * time.Millisecond)
			}
			return len(data)
		}
	}
	if ns := extraTime(special, ordinary, slowIn(special)); ns < 5000 {
		t.Errorf("10 ms more for 1000 bytes gave %v ns a byte", ns)
	}
	if ns := extraTime(special, ordinary, slowIn(ordinary)); ns != 0 {
		t.Errorf("faster memory costs %v ns a byte", ns)
	}
}
