package collect

import (
	"errors"
	"fmt"

	"vkperf/collect/sample"
	"vkperf/gpu"
	"vkperf/kernels"
)

// A rig is a batch with its buffers in place, on a GPU or on the CPU.
type rig struct {
	gpu.Cleanup
	*kernels.Batch
	workload *kernels.Workload
	request  kernels.Request
	device   gpu.Device // nil on the CPU

	buffers []gpu.Buffer // what the kernels bind
	// In a round trip, mirrors holds the host's copy of each input and output.
	mirrors []gpu.Buffer
	// pristine holds the input of each in-place buffer, beside the buffer.
	pristine []gpu.Buffer
}

func newRig(w *kernels.Workload, request kernels.Request, device gpu.Device) (_ *rig, err error) {
	r := &rig{workload: w, request: request, device: device}
	defer r.CloseIf(&err)
	if r.Batch, err = w.Batch(request); err != nil {
		return nil, err
	}
	if r.Prepare != nil {
		if err := r.Prepare(); err != nil {
			return nil, err
		}
	}
	count := len(r.Buffers)
	r.buffers, r.mirrors, r.pristine = make([]gpu.Buffer, count), make([]gpu.Buffer, count), make([]gpu.Buffer, count)
	for i := range r.Buffers {
		if err := r.place(i); err != nil {
			return nil, err
		}
	}
	return r, nil
}

// place allocates buffer i with its companions, and writes its input where executions take it from.
func (r *rig) place(i int) (err error) {
	declared := r.Buffers[i]
	if r.buffers[i], err = r.allocate(declared.Bytes, declared.Memory); err != nil {
		return err
	}
	input, memory := r.buffers[i], declared.Memory
	if mirrored(declared, r.request.Variant) {
		r.mirrors[i] = gpu.NewHostBuffer(declared.Bytes)
		input, memory = r.mirrors[i], gpu.Pageable
	}
	if declared.Role == kernels.InPlace {
		if r.pristine[i], err = r.allocate(declared.Bytes, memory); err != nil {
			return err
		}
		input = r.pristine[i]
	}
	switch {
	case declared.Fill != nil:
		return fillBuffer(input, declared.Fill)
	case declared.Role == kernels.In || declared.Role == kernels.InPlace:
		return r.set(input, memory, 0)
	}
	return nil
}

func mirrored(b kernels.Buffer, variant string) bool {
	return variant == sample.Roundtrip && b.Role != kernels.Scratch
}

func (r *rig) allocate(bytes uint64, memory gpu.Memory) (gpu.Buffer, error) {
	if r.device == nil || memory == gpu.Pageable {
		return gpu.NewHostBuffer(bytes), nil
	}
	buffer, err := r.device.NewBuffer(bytes, memory)
	if err == nil {
		r.Add(buffer.Close)
	}
	return buffer, err
}

// set gives every byte of a buffer one value.
func (r *rig) set(buffer gpu.Buffer, memory gpu.Memory, value byte) error {
	if r.device == nil || memory != gpu.OnDevice {
		return fillBuffer(buffer, constantBytes(value))
	}
	commands, err := r.device.Record(gpu.Plan{Steps: []gpu.Step{gpu.Fill{Dst: buffer, Value: 0x01010101 * uint32(value)}}})
	if err != nil {
		return err
	}
	return gpu.RunAndClose(commands)
}

// mark fills the outputs, so that only a later execution can make them right.
func (r *rig) mark(marker byte) error {
	for i, declared := range r.Buffers {
		var err error
		if declared.Role == kernels.Out || declared.Role == kernels.InPlace {
			if err = r.set(r.buffers[i], declared.Memory, marker); r.mirrors[i] != nil {
				err = errors.Join(err, r.set(r.mirrors[i], gpu.Pageable, marker))
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// verifiable reports whether there are outputs, and a right answer for each.
func (r *rig) verifiable() (can bool) {
	for _, b := range r.Buffers {
		if b.Role == kernels.Out || b.Role == kernels.InPlace {
			if can = b.Expect != nil; !can {
				break
			}
		}
	}
	return can
}

// A mismatchError says how an output differs from the right answer.
type mismatchError string

func (e mismatchError) Error() string { return string(e) }

// identity is what, with a buffer's name and length, decides its right answer in
// this run. Params at their defaults are left out, so that the CPU, which has only
// some of them, shares the GPUs' reference.
func (r *rig) identity() string {
	params := sample.Params{}
	for _, p := range r.workload.Params {
		if value, set := r.request.Params[p.Name]; set && value != p.Values[0] {
			params[p.Name] = value
		}
	}
	return fmt.Sprintf("%q %d %q", r.workload.Name, r.request.Size, params)
}

// verify checks every output that has a right answer, where the caller would read it.
func (r *rig) verify(v *verifier, marker byte) error {
	identity := r.identity()
	for i, declared := range r.Buffers {
		if declared.Expect == nil {
			continue
		}
		output := r.buffers[i]
		if r.mirrors[i] != nil {
			output = r.mirrors[i]
		}
		mismatch, err := v.check(identity, declared, output, marker, r.workload.Unit, r.Fault)
		if err != nil {
			return err
		}
		if mismatch != "" {
			return mismatchError(mismatch)
		}
	}
	return nil
}

// footprint is what a case will hold on the host and on the device, in bytes.
func footprint(batch *kernels.Batch, variant string, device gpu.Info) (host, onDevice uint64) {
	host = batch.HostBytes
	for _, b := range batch.Buffers {
		own, pageable := b.Bytes, uint64(0)
		if mirrored(b, variant) {
			pageable = b.Bytes
		}
		if b.Role == kernels.InPlace && pageable > 0 {
			pageable *= 2
		} else if b.Role == kernels.InPlace {
			own *= 2
		}
		switch {
		case b.Memory == gpu.Pageable:
			pageable += own
		case b.Memory != gpu.OnDevice:
			host += own
		default:
			onDevice += own
		}
		host += pageable
	}
	if device.Type != gpu.Discrete {
		host += onDevice
	}
	return host, onDevice
}
