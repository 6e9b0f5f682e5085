package route

import (
	"cmp"

	"vkperf/collect/host"
	"vkperf/gpu"
	"vkperf/kernels"
)

// Data is a batch whose buffers have been allocated as a route needs them.
type Data struct {
	Batch *kernels.Batch

	route   Route
	device  gpu.Device // nil on the CPU
	buffers []copies   // parallels Batch.Buffers
	cleanup gpu.Cleanup
}

// copies are the allocations of one buffer's layout. Those that it lacks are nil.
type copies struct{ bound, upload, download, original *allocation }

type allocation struct {
	buffer gpu.Buffer
	memory gpu.Memory
}

// input is the copy that every execution takes its input from.
func (c copies) input() *allocation { return cmp.Or(c.upload, c.original, c.bound) }

// Place allocates a batch's buffers, and writes its input. device is nil for the CPU.
func (r Route) Place(batch *kernels.Batch, device gpu.Device) (_ *Data, err error) {
	d := &Data{Batch: batch, route: r, device: device}
	defer d.cleanup.CloseIf(&err)
	if batch.Prepare != nil {
		if err := batch.Prepare(); err != nil {
			return nil, err
		}
	}
	for _, declared := range batch.Buffers {
		c, err := d.allocateCopies(declared)
		if err != nil {
			return nil, err
		}
		d.buffers = append(d.buffers, c)
		if err := d.writeInput(declared, c.input()); err != nil {
			return nil, err
		}
	}
	return d, nil
}

// Close frees the buffers.
func (d *Data) Close() error { return d.cleanup.Close() }

func (d *Data) allocateCopies(declared kernels.Buffer) (c copies, err error) {
	allocate := func(memory gpu.Memory) (a *allocation) {
		if err == nil && memory != nowhere {
			a, err = d.allocate(declared, memory)
		}
		return a
	}
	l := d.route.layoutOf(declared)
	c = copies{bound: allocate(l.bound), upload: allocate(l.upload), download: allocate(l.download), original: allocate(l.original)}
	return c, err
}

func (d *Data) allocate(declared kernels.Buffer, memory gpu.Memory) (*allocation, error) {
	if d.device == nil || memory == gpu.Pageable {
		return &allocation{gpu.NewHostBuffer(declared.Bytes), gpu.Pageable}, nil
	}
	buffer, err := d.device.NewBuffer(declared.Bytes, memory)
	if err != nil {
		return nil, err
	}
	d.cleanup.Add(buffer.Close)
	return &allocation{buffer, memory}, nil
}

func (d *Data) writeInput(declared kernels.Buffer, to *allocation) error {
	switch {
	case declared.Fill != nil:
		return host.Fill(to.buffer, declared.Fill)
	case declared.IsInput():
		return d.set(to, 0)
	}
	return nil
}

// set gives every byte of an allocation one value.
func (d *Data) set(a *allocation, value byte) error {
	if a.memory != gpu.OnDevice {
		return host.Fill(a.buffer, host.Constant(value))
	}
	commands, err := d.device.Record(gpu.Plan{Steps: []gpu.Step{gpu.Fill{Dst: a.buffer, Value: 0x01010101 * uint32(value)}}})
	if err != nil {
		return err
	}
	return gpu.RunAndClose(commands)
}

// Mark fills every copy of the outputs with a marker, so that only a later execution can make them right.
func (d *Data) Mark(marker byte) error {
	for i, c := range d.buffers {
		for _, a := range []*allocation{c.bound, c.download} {
			if a == nil || !d.Batch.Buffers[i].IsOutput() {
				continue
			}
			if err := d.set(a, marker); err != nil {
				return err
			}
		}
	}
	return nil
}

// Bound returns the buffers that the kernel or the baseline works on, in the batch's order.
func (d *Data) Bound() (bound []gpu.Buffer) {
	for _, c := range d.buffers {
		bound = append(bound, c.bound.buffer)
	}
	return bound
}

// Output returns the copy of a buffer that the program reads after an execution.
func (d *Data) Output(index int) gpu.Buffer {
	return cmp.Or(d.buffers[index].download, d.buffers[index].bound).buffer
}
