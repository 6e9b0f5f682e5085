package opencl

import (
	"errors"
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
	if k.program, err = d.cl.CreateProgramWithSource(d.context, 1, native.CStrings([]string{source.Code}), nil); err != nil {
		return nil, err
	}
	k.Add(func() error { return d.cl.ReleaseProgram(k.program) })
	if err := d.cl.BuildProgram(k.program, 1, &d.id, strings.Join(source.Defines(), " "), cl.Null, cl.Null); err != nil {
		q := query{get: func(name uint32, size uintptr, value unsafe.Pointer, needed *uintptr) error {
			return d.cl.GetProgramBuildInfo(k.program, d.id, name, size, value, needed)
		}}
		log := q.text(cl.PROGRAM_BUILD_LOG)
		return nil, errors.Join(fmt.Errorf("%s: %w\n%s", source.Name, err, log), q.err)
	}
	object, err := d.instantiate(&k.Cleanup, k)
	if err != nil {
		return nil, err
	}
	q := &query{get: func(name uint32, size uintptr, value unsafe.Pointer, needed *uintptr) error {
		return d.cl.GetKernelInfo(object, name, size, value, needed)
	}}
	count := value[uint32](q, cl.KERNEL_NUM_ARGS)
	if q.err != nil {
		return nil, q.err
	}
	return k, source.Takes(int(count))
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
func (d *device) launch(owner *gpu.Cleanup, queue cl.Handle, s gpu.Dispatch) (*native.Call, error) {
	k := s.Kernel.(*kernel)
	object, err := d.instantiate(owner, k)
	if err != nil {
		return nil, err
	}
	for i, b := range s.Buffers {
		if err := d.cl.SetKernelArg(object, uint32(i), unsafe.Sizeof(cl.Null), unsafe.Pointer(&b.(*buffer).handle)); err != nil {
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
		if d.marker, err = d.NewKernel(gpu.Source{Name: "marker", Code: "kernel void marker() {}", Entry: "marker", Group: [3]uint32{1, 1, 1}}); err != nil {
			return nil, err
		}
		d.Add(d.marker.Close)
	}
	return d.marker, nil
}
