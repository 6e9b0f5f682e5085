package opencl

import (
	"fmt"
	"unsafe"

	"vkperf/gpu"
	"vkperf/gpu/abi"
	"vkperf/gpu/native"
	"vkperf/gpu/opencl/cl"
)

// launch prepares a dispatch. Each has a kernel object of its own, so that its
// arguments are set once and not in the timed span.
func (r *recorder) launch(queue cl.Handle, s gpu.Dispatch) (*native.Call, error) {
	d, k := r.device, s.Kernel.(*kernel)
	shared := k.staticShared
	for _, bytes := range s.SharedBytes {
		shared += uint64(bytes)
	}
	if err := k.source.FitsShared(shared, d.info.Limits); err != nil {
		return nil, err
	}
	object, err := d.instantiate(&r.Cleanup, k)
	if err != nil {
		return nil, err
	}
	for index, b := range s.Bindings(k.slots) {
		if err := r.setArgument(object, uint32(index), k.declared[index], b); err != nil {
			return nil, fmt.Errorf("%s cannot be set: %w", k.label(index), err)
		}
	}
	var global, local [3]uintptr
	axes := 1
	for axis, size := range k.source.Group {
		local[axis], global[axis] = uintptr(size), uintptr(size)*uintptr(s.Groups[axis])
		if global[axis] > 1 {
			axes = axis + 1
		}
	}
	return enqueue(d.cl.EnqueueNDRangeKernel, queue, handle(object), native.Word(axes), word(0), native.Ptr(&global), native.Ptr(&local)), nil
}

func (r *recorder) setArgument(object cl.Handle, index uint32, declared declaration, b gpu.Binding) error {
	api := r.device.cl
	switch b.Kind {
	case abi.Shared: // OpenCL refuses an empty array
		return api.SetKernelArg(object, index, uintptr(max(b.SharedBytes, 1)), nil)
	case abi.Value:
		err := api.SetKernelArg(object, index, uintptr(len(b.Value)), unsafe.Pointer(unsafe.SliceData(b.Value)))
		if native.StatusOf(err) == cl.INVALID_ARG_SIZE {
			return fmt.Errorf("it is not a value of %d bytes", len(b.Value))
		}
		return err
	}
	resource, err := r.resource(declared, b)
	if err != nil {
		return err
	}
	return api.SetKernelArg(object, index, unsafe.Sizeof(resource), unsafe.Pointer(&resource))
}

// resource returns the sampler or the memory object that an argument takes.
func (r *recorder) resource(declared declaration, b gpu.Binding) (cl.Handle, error) {
	d := r.device
	if b.Kind == abi.Sampler {
		return d.newSampler(&r.Cleanup, b.Samplers[0])
	}
	part := regionOf(b.Buffers[0])
	if err := b.Takes(part.buffer.image); err != nil {
		return cl.Null, err
	}
	switch {
	case b.Kind.IsImage():
		return part.buffer.handle, checkShape(declared, *part.buffer.image)
	case b.Kind.IsTexels():
		return d.newTexelView(&r.Cleanup, part, b.Format)
	case declared.space != cl.KERNEL_ARG_ADDRESS_CONSTANT:
		if r.unclipped {
			part.size = part.buffer.size - part.offset
		}
	case part.size > d.constantBytes:
		return cl.Null, gpu.Unsupported("%d bytes of constant memory; the device's limit is %d", part.size, d.constantBytes)
	}
	return part.object()
}
