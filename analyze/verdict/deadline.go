package verdict

import (
	"slices"

	"vkperf/collect/sample"
)

// A Deadline says how a kernel stands to the frame's deadline, where its ratio alone would mislead.
type Deadline struct {
	Kind    DeadlineKind
	Variant string  // for SlowerGPUMeets: the round trip if that meets it, or else resident
	Margin  float64 // of the GPU, for GPUMeets and SlowerGPUMeets
	// For SlowerGPUMeets: the CPU time that a frame takes on one core, and what is left
	// of that after driving the GPU, which is NaN where that cost is unknown.
	CPUNs, FreedNs float64
}

// A DeadlineKind is empty where there is nothing to add to the ratio.
type DeadlineKind string

// The ways to stand to a deadline.
const (
	NeitherMeets   DeadlineKind = "neither-meets"
	GPUMisses      DeadlineKind = "gpu-misses"
	GPUMeets       DeadlineKind = "gpu-meets"        // and there is no baseline
	SlowerGPUMeets DeadlineKind = "slower-gpu-meets" // so it could free the CPU for other work
)

func (r *Result) deadline(k *Kernel, times variantTimes) Deadline {
	if !(k.UnitsPerFrame > 0) {
		return Deadline{}
	}
	// frameNs is a variant's time for one frame. Back to back, that is what its margin rests on.
	frameNs := func(c variantTime) float64 {
		switch {
		case c.paced != nil:
			return c.ns.Value * k.UnitsPerFrame / float64(times.size)
		case c.curve == nil || c.curve.Backend == sample.BackendCPU:
			return k.Decision(k.Headline.Variant, c.variant).CPUMargin.FrameNs
		}
		return k.Decision(c.variant, times.cpu[0].variant).Margin.FrameNs
	}
	deadlineNs := r.Options.DeadlineNs()
	misses := func(c variantTime) bool { return frameNs(c) > deadlineNs }
	gpu, won := times.leader()
	switch {
	case misses(gpu) && !gpu.measured && gpu.ns.Value*k.UnitsPerFrame/float64(times.size) <= deadlineNs:
		return Deadline{} // small batches miss it, but a whole frame's may not
	case misses(gpu) && misses(times.cpu[0]):
		return Deadline{Kind: NeitherMeets}
	case misses(gpu):
		return Deadline{Kind: GPUMisses}
	case times.cpu[0].variant == "":
		return Deadline{Kind: GPUMeets, Margin: deadlineNs / frameNs(gpu)}
	case won:
		return Deadline{}
	}
	if trip := times.onGPU(sample.Roundtrip); trip.measured && !misses(trip) {
		gpu = trip
	}
	driving := gpu.curve.Closest(times.size)
	if gpu.paced != nil {
		driving = gpu.paced.Series
	}
	// One core's time is all the work that the CPU does.
	cpuNs := frameNs(times.cpu[slices.IndexFunc(times.cpu, func(c variantTime) bool { return c.variant == k.Headline.Baseline })])
	freedNs := cpuNs - driving.CPUTimeNs*k.UnitsPerFrame/float64(driving.Size)
	return Deadline{Kind: SlowerGPUMeets, Variant: gpu.variant, Margin: deadlineNs / frameNs(gpu), CPUNs: cpuNs, FreedNs: freedNs}
}
