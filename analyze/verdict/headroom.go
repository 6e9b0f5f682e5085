package verdict

import (
	"math"

	"vkperf/analyze"
	"vkperf/analyze/stats"
	"vkperf/collect/sample"
)

// A Headroom says whether a better kernel could make a losing GPU variant win.
type Headroom struct {
	Variant  string
	KernelNs float64 // the most of the variant's time that can be the kernel's own
	IdealNs  float64 // what is left with a kernel that takes no time: the floor, and any transfers
	Ratio    float64 // the speed of that over the fastest CPU variant's; +Inf where nothing is known to be left
	CanWin   bool    // false means that no tuning can win
	Speedup  float64 // how many times faster the kernel would have to be, at least; NaN unless CanWin
}

// headroom errs in the kernel's favour, so that it never wrongly says that no tuning can win.
func (r *Result) headroom(k *Kernel, times variantTimes) []Headroom {
	cpu, resident := times.cpu[0], times.onGPU(sample.Resident)
	if !cpu.measured || !cpu.ns.Known() || resident.curve == nil || !resident.curve.Covers(times.size) {
		return nil
	}
	kernelNs := r.kernelNs(k, resident, times.size)
	var all []Headroom
	for _, gpu := range times.gpu {
		if times.ratio(gpu).Value >= 1 {
			break
		}
		if !gpu.measured {
			continue
		}
		h := Headroom{Variant: gpu.variant, KernelNs: min(kernelNs, gpu.ns.Value), Speedup: nan}
		h.IdealNs = gpu.ns.Value - h.KernelNs
		h.Ratio = cpu.ns.Value / h.IdealNs
		h.CanWin = h.Ratio > 1
		if h.CanWin {
			h.Speedup = h.KernelNs / (cpu.ns.Value - h.IdealNs)
		}
		all = append(all, h)
	}
	return all
}

// kernelNs is the greater of the resident kernel's device time and its host time less the floor. With
// neither, the curve's own fixed cost stands for the floor.
func (r *Result) kernelNs(k *Kernel, resident variantTime, size uint64) float64 {
	s, hostNs := resident.curve.Closest(size), resident.curve.TimeAt(size).Value
	floorNs := nan
	if floor := r.FloorOf(analyze.TargetOf(k.Case), s.Way.Wait); floor != nil {
		floorNs = floor.NoopNs.Value
	}
	deviceNs := s.GPU.Value * hostNs / s.Host.Value
	if resident.paced != nil {
		deviceNs = max(stats.OrElse(deviceNs, 0), resident.paced.GPU.Value, 0) // the GPU's clock may have dropped
		deviceNs = stats.OrElse(deviceNs, resident.ns.Value-floorNs)
	}
	if math.IsNaN(floorNs) && math.IsNaN(deviceNs) {
		return resident.ns.Value - stats.OrElse(resident.curve.Amortise(nil).FixedNs, 0)
	}
	return max(stats.OrElse(deviceNs, 0), stats.OrElse(hostNs-floorNs, 0))
}
