package route

import (
	"cmp"

	"vkperf/gpu"
	"vkperf/kernels"
)

// Plan gives the batch's steps on the GPU, with the route's transfers around them.
func (d *Data) Plan(compile kernels.Compiler) (gpu.Plan, error) {
	if d.chunks != nil {
		return d.overlap(compile)
	}
	plan, err := d.Batch.Plan(d.Bound(), compile)
	if err != nil {
		return plan, err
	}
	var upload, download []gpu.Step
	for _, c := range d.buffers {
		if c.upload != nil {
			upload = append(upload, gpu.Copy{Dst: c.bound.buffer, Src: c.upload.buffer})
		}
		if c.download != nil {
			download = append(download, gpu.Copy{Dst: c.download.buffer, Src: c.bound.buffer})
		}
	}
	if upload == nil && download == nil {
		return plan, nil
	}
	plan.Steps = []gpu.Step{gpu.Section{Name: "kernel", Steps: plan.Steps}}
	if upload != nil {
		plan.Steps = append([]gpu.Step{gpu.Section{Name: "upload", Steps: upload}, gpu.Barrier{}}, plan.Steps...)
	}
	if download != nil {
		plan.Steps = append(plan.Steps, gpu.Barrier{}, gpu.Section{Name: "download", Steps: download})
	}
	return plan, nil
}

// Restores lists the copies that must precede each execution, outside the timed
// span, because the last one overwrote its input: those that the device makes, and those that the host makes.
func (d *Data) Restores() (onDevice []gpu.Step, onHost []gpu.HostCopy) {
	for _, c := range d.buffers {
		switch {
		case c.original == nil:
		case c.original.memory == gpu.OnDevice:
			onDevice = append(onDevice, gpu.Copy{Dst: c.bound.buffer, Src: c.original.buffer})
		default:
			onHost = append(onHost, gpu.HostRows(c.bound.buffer).CopiesFrom(c.original.hostBytes())...)
		}
	}
	return onDevice, onHost
}

// Producer returns a function that writes the host's inputs again on one thread, as the
// program does that makes each frame. It writes nothing unless the route is Rewritten.
func (d *Data) Producer() func() {
	var inputs []gpu.HostCopy
	for _, c := range d.buffers {
		if c.spare != nil {
			inputs = append(inputs, gpu.HostRows(cmp.Or(c.upload, c.bound).buffer).CopiesFrom(c.spare.hostBytes())...)
		}
	}
	return func() {
		for _, input := range inputs {
			input.DoCached()
		}
	}
}
