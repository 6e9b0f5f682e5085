package opencl

import (
	"cmp"
	"fmt"
	"strings"
	"unsafe"

	"vkperf/gpu"
	"vkperf/gpu/native"
	"vkperf/gpu/opencl/cl"
)

type kernel struct {
	gpu.Cleanup
	source  gpu.Source
	program cl.Handle
}

func (d *device) NewKernel(source gpu.Source) (_ gpu.Kernel, err error) {
	if err := source.Fits(d.info.Limits); err != nil {
		return nil, err
	}
	k := &kernel{source: source}
	defer k.CloseIf(&err)
	k.program, err = d.cl.CreateProgramWithSource(d.context, 1, native.CStrings([]string{source.Code}), nil)
	if err != nil {
		return nil, err
	}
	k.Add(func() error { return d.cl.ReleaseProgram(k.program) })
	if err := d.cl.BuildProgram(k.program, 1, &d.id, strings.Join(source.Defines(), " "), cl.Null, cl.Null); err != nil {
		if status := native.StatusOf(err); status != cl.BUILD_PROGRAM_FAILURE && status != cl.INVALID_BUILD_OPTIONS && status != cl.INVALID_BINARY {
			return nil, fmt.Errorf("%s: %w", source.Name, err)
		}
		log := d.queryOn(d.cl.GetProgramBuildInfo, k.program).text(cl.PROGRAM_BUILD_LOG)
		return nil, source.BlameSharedMemory(gpu.CompileError{Name: source.Name, Log: cmp.Or(log, err.Error())}, d.info.Limits)
	}
	object, err := d.instantiate(&k.Cleanup, k)
	if err != nil {
		return nil, err
	}
	signature, needs := queryOf(d.cl.GetKernelInfo, object), d.queryOn(d.cl.GetKernelWorkGroupInfo, object)
	count, shared := value[uint32](signature, cl.KERNEL_NUM_ARGS), value[uint64](needs, cl.KERNEL_LOCAL_MEM_SIZE)
	return k, cmp.Or(signature.err, needs.err, source.Takes(int(count)), source.FitsShared(shared, d.info.Limits))
}

func (d *device) instantiate(owner *gpu.Cleanup, k *kernel) (cl.Handle, error) {
	object, err := d.cl.CreateKernel(k.program, k.source.Entry)
	if err != nil {
		return cl.Null, fmt.Errorf("%s: kernel %s: %w", k.source.Name, k.source.Entry, err)
	}
	owner.Add(func() error { return d.cl.ReleaseKernel(object) })
	return object, nil
}

// launch prepares a dispatch. Each has a kernel object of its own, so that its
// arguments are set once and not in the timed span.
func (d *device) launch(owner *gpu.Cleanup, queue cl.Handle, s gpu.Dispatch, unclipped bool) (*native.Call, error) {
	k := s.Kernel.(*kernel)
	object, err := d.instantiate(owner, k)
	if err != nil {
		return nil, err
	}
	for i, b := range s.Buffers {
		part := regionOf(b)
		if unclipped {
			part.size = part.buffer.size - part.offset
		}
		memory, err := part.object()
		if err != nil {
			return nil, err
		}
		if err := d.cl.SetKernelArg(object, uint32(i), unsafe.Sizeof(cl.Null), unsafe.Pointer(&memory)); err != nil {
			return nil, fmt.Errorf("%s: argument %d must be a global pointer: %w", k.source.Name, i+1, err)
		}
	}
	for i := range s.Push {
		index := len(s.Buffers) + i
		if err := d.cl.SetKernelArg(object, uint32(index), 4, unsafe.Pointer(&s.Push[i])); err != nil {
			return nil, fmt.Errorf("%s: argument %d must be a 32-bit value: %w", k.source.Name, index+1, err)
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

// markerKernel gives an out-of-order queue something to time that is not the work itself.
func (d *device) markerKernel() (_ gpu.Kernel, err error) {
	if d.marker == nil {
		d.marker, err = d.NewKernel(gpu.Source{Name: "marker", Code: "kernel void marker() {}", Entry: "marker", Group: [3]uint32{1, 1, 1}})
		if err != nil {
			return nil, err
		}
		d.Add(d.marker.Close)
	}
	return d.marker, nil
}
