package collect

import (
	"fmt"
	"math/bits"
	"time"

	"vkperf/collect/sample"
	"vkperf/gpu"
	"vkperf/gpu/clock"
	"vkperf/kernels"
	"vkperf/kernels/builtin"
)

type kernelKey struct{ code, rest string }

// A compiledKernel lives as long as its process.
type compiledKernel struct {
	gpu.Kernel
	took     time.Duration
	reported bool // a case has shown took
	executed bool
}

// compiler returns a Compiler that adds every kernel that it gives out to used.
func (w *worker) compiler(used map[*compiledKernel]bool) kernels.Compiler {
	return func(source gpu.Source) (gpu.Kernel, error) {
		rest := source
		rest.Code = ""
		key := kernelKey{source.Code, fmt.Sprint(rest)}
		if w.compiled[key] == nil {
			begin := clock.Now()
			kernel, err := w.device.NewKernel(source)
			if err != nil {
				return nil, err
			}
			progress.Add(1)
			w.compiled[key] = &compiledKernel{Kernel: kernel, took: clock.Now() - begin}
		}
		used[w.compiled[key]] = true
		return w.compiled[key].Kernel, nil
	}
}

// evictionBytes is several times any cache that the device may have.
func evictionBytes(device gpu.Info) uint64 {
	if device.Type == gpu.Integrated {
		return 64 << 20
	}
	return max(256<<20, uint64(1)<<bits.Len64(2*device.CacheBytes))
}

// eviction returns a plan that empties the device's cache. It reads, since
// writes would leave their flushing to the execution that is timed.
func (w *worker) eviction() (*gpu.Recording, error) {
	if w.evictor != nil {
		return w.evictor, nil
	}
	s, err := w.gpuSide(builtin.Named("read"), kernels.Request{Variant: sample.Resident, Size: evictionBytes(w.Device), Device: &w.Device})
	if err != nil {
		return nil, err
	}
	w.evictor = s.executor.(*gpuExecutor).recordings[0]
	return w.evictor, nil
}
