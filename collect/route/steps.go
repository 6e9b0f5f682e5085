package route

import (
	"vkperf/gpu"
	"vkperf/kernels"
)

// Plan gives the batch's steps on the GPU, with the route's transfers around them.
func (d *Data) Plan(compile kernels.Compiler) (gpu.Plan, error) {
	plan, err := d.Batch.Plan(d.Bound(), compile)
	if err != nil || d.route == Resident {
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
	plan.Steps = []gpu.Step{
		gpu.Section{Name: "upload", Steps: upload}, gpu.Barrier{},
		gpu.Section{Name: "kernel", Steps: plan.Steps}, gpu.Barrier{},
		gpu.Section{Name: "download", Steps: download},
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
			onHost = append(onHost, gpu.HostCopy{Dst: c.bound.buffer.(gpu.HostBuffer), Src: c.original.buffer.(gpu.HostBuffer)})
		}
	}
	return onDevice, onHost
}
