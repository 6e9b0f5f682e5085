package route

import (
	"vkperf/gpu"
	"vkperf/kernels"
)

func (d *Data) allocateImage(image gpu.Image, memory gpu.Memory) (*allocation, error) {
	buffer, err := gpu.NewImage(d.device, image, memory)
	if err != nil {
		return nil, err
	}
	d.cleanup.Add(buffer.Close)
	return &allocation{buffer: buffer, memory: memory, image: true}, nil
}

// checkMapped returns an UnsupportedError where all that the route would map in one direction
// is copied instead. That is another route, and must not be timed under this one's name.
func (d *Data) checkMapped() error {
	for _, travels := range []func(kernels.Buffer) bool{kernels.Buffer.IsInput, kernels.Buffer.IsOutput} {
		var refusal error
		mapped := false
		for i, c := range d.buffers {
			switch declared := d.Batch.Buffers[i]; {
			case !travels(declared):
			case c.unmappable != nil:
				refusal = gpu.Unsupported("%s cannot be kept in mapped memory: %v", declared.Name, c.unmappable)
			case c.bound.memory == gpu.Mapped:
				mapped = true
			}
		}
		if refusal != nil && !mapped {
			return refusal
		}
	}
	return nil
}

// CopiedImages names those that the route would map and the device cannot. They go through pinned memory.
func (d *Data) CopiedImages() (names []string) {
	for i, c := range d.buffers {
		if c.unmappable != nil {
			names = append(names, d.Batch.Buffers[i].Name)
		}
	}
	return names
}
