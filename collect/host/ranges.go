package host

import (
	"runtime"
	"sync"
	"sync/atomic"

	"vkperf/gpu"
	"vkperf/kernels"
)

// Fill writes a whole buffer with what fill makes, on all cores.
func Fill(buffer gpu.Buffer, fill kernels.Range) error {
	return buffer.Write(func(offset uint64, data []byte) { inRanges(offset, data, fill) })
}

// Scan shows every range of a buffer to look, on all cores. look must not keep or change the data.
func Scan(buffer gpu.Buffer, look kernels.Range) error {
	return buffer.Read(func(offset uint64, data []byte) { inRanges(offset, data, look) })
}

// CopyOut copies a whole buffer into dst, which is at least as long.
func CopyOut(dst []byte, buffer gpu.Buffer) error {
	return buffer.Read(func(offset uint64, data []byte) { copy(dst[offset:], data) })
}

// inRanges spreads data, which lies at offset in its buffer, over the cores.
func inRanges(offset uint64, data []byte, each kernels.Range) {
	var next atomic.Int64
	work := func() {
		for {
			at := int(next.Add(kernels.RangeBytes)) - kernels.RangeBytes
			if at >= len(data) {
				return
			}
			each(offset+uint64(at), data[at:min(at+kernels.RangeBytes, len(data))])
			Progress.Add(1)
		}
	}
	var helpers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(data)/kernels.RangeBytes) - 1 {
		helpers.Go(work)
	}
	work()
	helpers.Wait()
}

// Constant fills ranges with one byte.
func Constant(value byte) kernels.Range {
	return func(_ uint64, data []byte) {
		data[0] = value
		kernels.Repeat(data, 1)
	}
}
