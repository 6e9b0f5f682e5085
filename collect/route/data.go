package route

import (
	"cmp"
	"errors"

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
	chunks  []chunk
	between []*allocation // of a pipeline: what its stages and hand-overs write, which Mark marks too
	cleanup gpu.Cleanup
}

// copies are the allocations of one buffer's layout. Those that it lacks are nil.
type copies struct {
	bound, upload, download, original, spare *allocation

	unmappable error // why an image is copied, on a route that would map it
}

type allocation struct {
	buffer gpu.Buffer
	memory gpu.Memory
	image  bool
}

// hostBytes is the memory of an allocation that is neither on the device nor an image.
func (a *allocation) hostBytes() []byte { return gpu.HostRows(a.buffer)[0] }

// input is the copy that every execution takes its input from.
func (c copies) input() *allocation { return cmp.Or(c.upload, c.original, c.bound) }

// Check returns an UnsupportedError where a request's batch cannot take the route.
func (r Route) Check(w *kernels.Workload, request kernels.Request, batch *kernels.Batch) error {
	for _, declared := range batch.Buffers {
		if err := r.suits(declared); err != nil {
			return err
		}
	}
	_, err := r.split(w, request, batch)
	return err
}

// Place makes a request's batch, allocates its buffers, and writes its input. device is nil for the CPU.
func (r Route) Place(w *kernels.Workload, request kernels.Request, device gpu.Device) (*Data, error) {
	return r.PlaceBeside(nil, w, request, device)
}

// PlaceBeside is Place, but uses the memory of another batch on this route where
// their buffers agree. That batch must stay open for as long, and may be nil.
func (r Route) PlaceBeside(other *Data, w *kernels.Workload, request kernels.Request, device gpu.Device) (_ *Data, err error) {
	batch, err := w.Batch(request)
	if err != nil {
		return nil, err
	}
	chunks, err := r.split(w, request, batch)
	if err != nil {
		return nil, err
	}
	d := &Data{Batch: batch, route: r, device: device, chunks: chunks}
	defer d.cleanup.CloseIf(&err)
	if batch.Prepare != nil {
		if err := batch.Prepare(); err != nil {
			return nil, err
		}
	}
	for _, declared := range batch.Buffers {
		c, err := d.borrow(other, declared)
		if err == nil && c.bound == nil {
			c, err = d.newCopies(declared)
		}
		if err != nil {
			return nil, err
		}
		d.buffers = append(d.buffers, c)
	}
	return d, d.checkMapped()
}

// newCopies allocates a buffer, and writes its input.
func (d *Data) newCopies(declared kernels.Buffer) (copies, error) {
	c, err := d.allocateCopies(declared)
	for _, to := range []*allocation{c.input(), c.spare} {
		if err == nil {
			err = d.writeInput(declared, to)
		}
	}
	return c, err
}

// Close frees the buffers.
func (d *Data) Close() error { return d.cleanup.Close() }

func (d *Data) allocateCopies(declared kernels.Buffer) (c copies, err error) {
	err = d.route.suits(declared)
	allocate := func(memory gpu.Memory, before, after uint64) (a *allocation) {
		if err == nil && memory != nowhere {
			a, err = d.allocate(declared, memory, before, after)
		}
		return a
	}
	l := d.route.layoutOf(declared)
	if declared.Image != nil && d.device != nil && err == nil {
		c.bound, err = d.allocateImage(*declared.Image, l.bound)
		if _, refused := errors.AsType[gpu.UnsupportedError](err); refused && l.bound == gpu.Mapped {
			c.unmappable, l = err, d.route.copying().layoutOf(declared)
			c.bound, err = d.allocateImage(*declared.Image, l.bound)
		}
	} else {
		before, after := d.marginsOf(declared)
		c.bound = allocate(l.bound, before, after+l.slack)
	}
	c.upload, c.download, c.original, c.spare = allocate(l.upload, 0, 0), allocate(l.download, 0, 0), allocate(l.original, 0, 0), allocate(l.spare, 0, 0)
	return c, err
}

// marginsOf gives none to a buffer that leaves no room for them. A texel buffer must begin its allocation.
func (d *Data) marginsOf(declared kernels.Buffer) (before, after uint64) {
	switch margin := d.route.Margin; {
	case margin == 0 || declared.Bytes+2*margin > d.device.Info().MaxBufferBytes:
		return 0, 0
	case declared.Texels:
		return 0, margin
	default:
		return margin, margin
	}
}

// allocate leaves unused bytes before and after a buffer on the device.
func (d *Data) allocate(declared kernels.Buffer, memory gpu.Memory, before, after uint64) (*allocation, error) {
	if d.device == nil || memory == gpu.Pageable {
		return &allocation{buffer: gpu.NewHostBuffer(declared.Bytes), memory: gpu.Pageable}, nil
	}
	buffer, err := d.device.NewBuffer(before+4*kernels.CeilDiv(declared.Bytes, 4)+after, memory)
	if err != nil {
		return nil, err
	}
	d.cleanup.Add(buffer.Close)
	if buffer.Size() > declared.Bytes {
		buffer = gpu.Window(buffer, before, declared.Bytes)
	}
	return &allocation{buffer: buffer, memory: memory}, nil
}

func (d *Data) writeInput(declared kernels.Buffer, to *allocation) error {
	switch {
	case to == nil:
	case declared.Fill != nil:
		return host.Fill(to.buffer, declared.Fill)
	case declared.IsInput():
		return d.set(to, 0)
	}
	return nil
}

// set gives every byte of an allocation one value.
func (d *Data) set(a *allocation, value byte) error {
	if a.memory != gpu.OnDevice || a.image || a.buffer.Size()%4 != 0 {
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
	for _, a := range d.between {
		if err := d.set(a, marker); err != nil {
			return err
		}
	}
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
