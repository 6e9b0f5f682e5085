package collect

import (
	"runtime"
	"sync"
	"sync/atomic"

	"vkperf/gpu"
	"vkperf/kernels"
)

// transit carries a buffer's bytes to or from the device, a few ranges at a
// time, so that no second copy of a large buffer is ever held.
var transit = sync.OnceValue(func() []byte { return gpu.NewHostBuffer(16 * kernels.RangeBytes) })

// fillBuffer writes what fill makes.
func fillBuffer(buffer gpu.Buffer, fill kernels.Range) error {
	if host, ok := buffer.(gpu.HostBuffer); ok {
		inRanges(0, host, fill)
		return nil
	}
	return inTransit(buffer.Size(), func(offset uint64, data []byte) error {
		inRanges(offset, data, fill)
		return buffer.Write(offset, data)
	})
}

// scanBuffer shows every range of a buffer to look, which must not keep or change it.
func scanBuffer(buffer gpu.Buffer, look kernels.Range) error {
	if host, ok := buffer.(gpu.HostBuffer); ok {
		inRanges(0, host, look)
		return nil
	}
	return inTransit(buffer.Size(), func(offset uint64, data []byte) error {
		err := buffer.Read(offset, data)
		if err == nil {
			inRanges(offset, data, look)
		}
		return err
	})
}

func inTransit(bytes uint64, move func(offset uint64, data []byte) error) error {
	room := transit()
	for offset := uint64(0); offset < bytes; offset += uint64(len(room)) {
		if err := move(offset, room[:min(uint64(len(room)), bytes-offset)]); err != nil {
			return err
		}
	}
	return nil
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
			progress.Add(1)
		}
	}
	var helpers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(data)/kernels.RangeBytes) - 1 {
		helpers.Go(work)
	}
	work()
	helpers.Wait()
}

// constantBytes fills ranges with one byte.
func constantBytes(value byte) kernels.Range {
	return func(_ uint64, data []byte) {
		data[0] = value
		kernels.Repeat(data, 1)
	}
}
