package opencl

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unsafe"

	"vkperf/gpu"
	"vkperf/gpu/abi"
	"vkperf/gpu/native"
	"vkperf/gpu/opencl/cl"
)

type kernel struct {
	gpu.Cleanup
	source       gpu.Source
	slots        []gpu.Slot
	declared     []declaration // of each argument
	program      cl.Handle
	staticShared uint64
}

// A declaration is what the driver says of an argument. It is the zero value where it does not.
type declaration struct {
	name, typeName string
	space, access  uint32
}

func (d *device) NewKernel(source gpu.Source) (_ gpu.Kernel, err error) {
	if err := source.Fits(d.info.Limits); err != nil {
		return nil, err
	}
	k := &kernel{source: source, slots: source.Layout(gpu.OpenCL)}
	defer k.CloseIf(&err)
	k.program, err = d.build(&k.Cleanup, source)
	if err != nil {
		return nil, err
	}
	object, err := d.instantiate(&k.Cleanup, k)
	if err != nil {
		return nil, err
	}
	signature, needs := queryOf(d.cl.GetKernelInfo, object), d.queryOn(d.cl.GetKernelWorkGroupInfo, object)
	count, group := value[uint32](signature, cl.KERNEL_NUM_ARGS), value[[3]uintptr](needs, cl.KERNEL_COMPILE_WORK_GROUP_SIZE)
	k.staticShared = value[uint64](needs, cl.KERNEL_LOCAL_MEM_SIZE)
	if d.isNVIDIA() { // its driver adds 4 bytes, which do not count against the limit
		k.staticShared -= min(k.staticShared, 4)
	}
	if err := cmp.Or(signature.err, needs.err, source.Takes(int(count), k.slots), source.FitsShared(k.staticShared, d.info.Limits)); err != nil {
		return nil, err
	}
	if required := [3]uint32{uint32(group[0]), uint32(group[1]), uint32(group[2])}; group[0] != 0 && required != source.Group {
		return nil, fmt.Errorf("%s: the kernel's reqd_work_group_size is %v, and %v is needed", source.Name, required, source.Group)
	}
	for index, slot := range k.slots {
		k.declared = append(k.declared, d.declaration(object, index))
		if kinds := k.declared[index].kinds(); kinds != nil && !slices.Contains(kinds, slot.Kind) {
			return nil, fmt.Errorf("%s needs a %s, and a %s is given", k.label(index), kinds[0], slot.Kind)
		}
	}
	return k, nil
}

func (d *device) isNVIDIA() bool { return d.platformName == "NVIDIA CUDA" }

// build compiles a program that lives as long as owner.
func (d *device) build(owner *gpu.Cleanup, source gpu.Source) (cl.Handle, error) {
	program, err := d.cl.CreateProgramWithSource(d.context, 1, native.CStrings([]string{source.Code}), nil)
	if err != nil {
		return cl.Null, err
	}
	owner.Add(func() error { return d.cl.ReleaseProgram(program) })
	buildWith := func(more ...string) error {
		return d.cl.BuildProgram(program, 1, &d.id, strings.Join(slices.Concat(source.Defines(), source.Options, more), " "), cl.Null, cl.Null)
	}
	// NVIDIA's compiler fails to describe the arguments of a program in which any kernel has none.
	describe := len(source.Layout(gpu.OpenCL)) > 0
	if describe {
		err = buildWith("-cl-kernel-arg-info")
	}
	if !describe || err != nil && d.isNVIDIA() {
		err = buildWith()
	}
	switch native.StatusOf(err) {
	case 0:
		return program, nil
	case cl.BUILD_PROGRAM_FAILURE, cl.INVALID_BUILD_OPTIONS, cl.INVALID_BINARY:
		log := d.queryOn(d.cl.GetProgramBuildInfo, program).text(cl.PROGRAM_BUILD_LOG)
		return cl.Null, source.BlameSharedMemory(gpu.CompileError{Name: source.Name, Log: cmp.Or(log, err.Error())}, d.info.Limits)
	}
	return cl.Null, fmt.Errorf("%s: %w", source.Name, err)
}

func (d *device) instantiate(owner *gpu.Cleanup, k *kernel) (cl.Handle, error) {
	object, err := d.cl.CreateKernel(k.program, k.source.Entry)
	if native.StatusOf(err) == cl.INVALID_KERNEL_NAME {
		return cl.Null, gpu.CompileError{Name: k.source.Name, Log: "it has no kernel called " + k.source.Entry}
	} else if err != nil {
		return cl.Null, fmt.Errorf("%s: kernel %s: %w", k.source.Name, k.source.Entry, err)
	}
	owner.Add(func() error { return d.cl.ReleaseKernel(object) })
	return object, nil
}

func (d *device) declaration(object cl.Handle, index int) declaration {
	q := &query{get: func(name uint32, size uintptr, value unsafe.Pointer, needed *uintptr) error {
		return d.cl.GetKernelArgInfo(object, uint32(index), name, size, value, needed)
	}}
	found := declaration{
		name: q.text(cl.KERNEL_ARG_NAME), typeName: q.text(cl.KERNEL_ARG_TYPE_NAME),
		space: value[uint32](q, cl.KERNEL_ARG_ADDRESS_QUALIFIER), access: value[uint32](q, cl.KERNEL_ARG_ACCESS_QUALIFIER),
	}
	if q.err != nil {
		return declaration{}
	}
	return found
}

// kinds lists what the argument can be given. A driver that is given anything else may crash.
func (a declaration) kinds() []abi.Kind {
	switch {
	case a.space == 0:
		return nil
	case strings.Contains(a.typeName, "image1d_buffer_t"):
		return []abi.Kind{abi.UniformTexels, abi.StorageTexels}
	case a.access == cl.KERNEL_ARG_ACCESS_READ_ONLY:
		return []abi.Kind{abi.SampledImage}
	case a.access != cl.KERNEL_ARG_ACCESS_NONE:
		return []abi.Kind{abi.StorageImage}
	case a.typeName == "sampler_t":
		return []abi.Kind{abi.Sampler}
	case a.space == cl.KERNEL_ARG_ADDRESS_LOCAL:
		return []abi.Kind{abi.Shared}
	case a.space == cl.KERNEL_ARG_ADDRESS_PRIVATE: // a sampler may hide behind a typedef
		return []abi.Kind{abi.Value, abi.Sampler}
	}
	return []abi.Kind{abi.Storage, abi.Uniform}
}

// label names an argument in a message.
func (k *kernel) label(index int) string {
	if a := k.declared[index]; a.name != "" {
		return fmt.Sprintf("%s: argument %d, %s %s,", k.source.Name, index+1, a.typeName, a.name)
	}
	return k.source.Name + ": " + k.slots[index].Label(index)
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
