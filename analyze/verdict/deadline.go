package verdict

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

func (k *Kernel) deadline(deciding *Decision) Deadline {
	switch {
	case !deciding.Margin.Known():
		return Deadline{}
	case deciding.Margin.Misses() && deciding.CPUMargin.Misses():
		return Deadline{Kind: NeitherMeets}
	case deciding.Margin.Misses():
		return Deadline{Kind: GPUMisses}
	case !deciding.Ratio.Known():
		return Deadline{Kind: GPUMeets, Margin: deciding.Margin.Value}
	case deciding.Ratio.Value >= 1:
		return Deadline{}
	}
	d := k.Headline // against one core, whose time is all the work that the CPU does
	if k.WithTransfers != nil && !k.WithTransfers.Margin.Misses() {
		d = k.WithTransfers
	}
	driving := k.Curve(d.Variant).Around(d.Size)[0]
	freedNs := d.CPUMargin.FrameNs - driving.CPUTimeNs*k.UnitsPerFrame/float64(driving.Size)
	return Deadline{Kind: SlowerGPUMeets, Variant: d.Variant, Margin: d.Margin.Value, CPUNs: d.CPUMargin.FrameNs, FreedNs: freedNs}
}
