package collect

import (
	"runtime"
	"sync"
	"sync/atomic"

	"vkperf/gpu"
	"vkperf/kernels"
)

// fillBuffer writes what fill makes.
func fillBuffer(buffer gpu.Buffer, fill kernels.Range) error {
	return inRanges(buffer.Size(), buffer.Write, fill)
}

// scanBuffer shows every range of a buffer to look, which must not keep or change it.
func scanBuffer(buffer gpu.Buffer, look kernels.Range) error {
	return inRanges(buffer.Size(), buffer.Read, look)
}

// inRanges spreads each piece that walk visits, of size bytes in all, over the cores.
//
// The helpers spin from one piece to the next. In a virtual machine it takes
// longer to wake them than to do the piece, and a GiB has 64 pieces.
func inRanges(size uint64, walk func(gpu.Visit) error, each kernels.Range) error {
	var current atomic.Pointer[piece]
	var helpers sync.WaitGroup
	defer helpers.Wait()
	defer current.Store(&piece{last: true})
	current.Store(&piece{})
	for range min(runtime.GOMAXPROCS(0), runtime.NumCPU(), int(size/kernels.RangeBytes)) - 1 {
		helpers.Go(func() {
			for !current.Load().work(each) {
				yieldThread()
			}
		})
	}
	return walk(func(offset uint64, data []byte) {
		p := &piece{offset: offset, data: data, last: offset+uint64(len(data)) == size}
		current.Store(p)
		if p.work(each) {
			helpers.Wait()
		}
		for p.done.Load() < int64(len(data)) {
			yieldThread()
		}
	})
}

// A piece is the part of a buffer that the host can reach at once.
type piece struct {
	offset      uint64
	data        []byte
	last        bool
	taken, done atomic.Int64 // bytes
}

// work takes ranges until none is left, and reports whether that was the last piece.
func (p *piece) work(each kernels.Range) (last bool) {
	for length := int64(len(p.data)); p.taken.Load() < length; {
		if at := p.taken.Add(kernels.RangeBytes) - kernels.RangeBytes; at < length {
			each(p.offset+uint64(at), p.data[at:min(at+kernels.RangeBytes, length)])
			p.done.Add(kernels.RangeBytes)
			progress.Add(1)
		}
	}
	return p.last
}

// constantBytes fills ranges with one byte.
func constantBytes(value byte) kernels.Range {
	return func(_ uint64, data []byte) {
		data[0] = value
		kernels.Repeat(data, 1)
	}
}
