package cuda

import (
	"cmp"
	"fmt"
	"slices"
	"unsafe"

	"vkperf/gpu"
	"vkperf/gpu/abi"
	"vkperf/gpu/cuda/cu"
	"vkperf/gpu/native"
)

type kernel struct {
	gpu.Cleanup
	source    gpu.Source
	slots     []gpu.Slot
	function  cu.Handle
	variables map[string]*buffer // those that are __constant__, by their names in C++

	staticShared, dynamicShared uint64 // the second is the most that a launch has asked for
}

func (d *device) NewKernel(source gpu.Source) (_ gpu.Kernel, err error) {
	if err := source.Fits(d.info.Limits); err != nil {
		return nil, err
	}
	if source.Binary == nil {
		source.Binary, err = d.compile(d.info, source)
		if err != nil {
			return nil, err
		}
	}
	k := &kernel{source: source, slots: source.Layout(d.api), variables: map[string]*buffer{}}
	defer k.CloseIf(&err)
	if err := d.load(k, *source.Binary); err != nil {
		return nil, fmt.Errorf("%s: %w", source.Name, err)
	}
	var shared, threads int32
	if err := cmp.Or(
		d.cu.FuncGetAttribute(&shared, cu.FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, k.function),
		d.cu.FuncGetAttribute(&threads, cu.FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, k.function)); err != nil {
		return nil, err
	}
	k.staticShared = uint64(shared)
	if size := source.Group[0] * source.Group[1] * source.Group[2]; size > uint32(threads) {
		return nil, gpu.Unsupported("%s has workgroups of %d invocations; its registers or launch bounds allow %d", source.Name, size, threads)
	}
	return k, cmp.Or(source.FitsShared(k.staticShared, d.info.Limits), d.checkArguments(k))
}

// load puts the code on the device, finds the kernel and its variables, and sets those that are set once.
func (d *device) load(k *kernel, binary gpu.Binary) error {
	var module cu.Handle
	if err := d.cu.ModuleLoadData(&module, &binary.Code[0]); err != nil {
		return err
	}
	k.Add(func() error { return d.cu.ModuleUnload(module) })
	if err := d.cu.ModuleGetFunction(&k.function, module, binary.Linked[k.source.Entry]); err != nil {
		return fmt.Errorf("%s is no __global__ function: %w", k.source.Entry, err)
	}
	for _, name := range k.source.Variables() {
		var address cu.Pointer
		var size uintptr
		if err := d.cu.ModuleGetGlobal(&address, &size, module, binary.Linked[name]); err != nil {
			return fmt.Errorf("%s is no __constant__ or __device__ variable: %w", name, err)
		}
		k.variables[name] = &buffer{device: d, address: address, size: uint64(size)}
	}
	for _, symbol := range k.source.Symbols {
		call, err := d.setVariable(d.stream, k, symbol.Name, gpu.HostBuffer(symbol.Data))
		if err != nil {
			return err
		}
		if err := d.now(call); err != nil {
			return err
		}
	}
	return nil
}

// setVariable prepares a copy into a kernel's variable. A buffer may be longer by its padding to 4 bytes.
func (d *device) setVariable(stream cu.Handle, k *kernel, name string, data gpu.Buffer) (*native.Call, error) {
	variable := k.variables[name]
	if data.Size() > abi.RoundUp(variable.size, 4) {
		return nil, fmt.Errorf("%s holds %d bytes, and %d are given", name, variable.size, data.Size())
	}
	size := min(data.Size(), variable.size)
	return d.copy(stream, gpu.Window(variable, 0, size), gpu.Window(data, 0, size)), nil
}

// checkArguments asks the driver for their sizes, where it can tell, since a launch does not check them.
func (d *device) checkArguments(k *kernel) error {
	arguments := slices.DeleteFunc(slices.Clone(k.slots), func(s gpu.Slot) bool { return s.Kind == abi.Shared || s.Kind == abi.Symbol })
	for index, slot := range arguments {
		if slot.Kind != abi.Storage && slot.Kind != abi.Value {
			return gpu.Unsupported("%s: %s is a %s, and vkperf passes only pointers and values on %s", k.source.Name, slot.Label(index), slot.Kind, d.api)
		}
	}
	if d.cu.FuncGetParamInfo == nil {
		return nil
	}
	var sizes []int
	for {
		var offset, size uintptr
		err := d.cu.FuncGetParamInfo(k.function, uintptr(len(sizes)), &offset, &size)
		if native.StatusOf(err) == cu.ERROR_INVALID_VALUE { // past the last
			break
		} else if err != nil {
			return err
		}
		sizes = append(sizes, int(size))
	}
	if err := k.source.Takes(len(sizes), arguments); err != nil {
		return err
	}
	for index, slot := range arguments {
		switch {
		case slot.Kind == abi.Storage && sizes[index] != 8:
			return fmt.Errorf("%s: %s is a value of %d bytes, and a buffer is given", k.source.Name, slot.Label(index), sizes[index])
		case slot.Kind == abi.Value && sizes[index] != slot.Size:
			return fmt.Errorf("%s: %s has %d bytes, and a value of %d is given", k.source.Name, slot.Label(index), sizes[index], slot.Size)
		}
	}
	return nil
}

// launch prepares the calls of a dispatch.
func (d *device) launch(stream cu.Handle, s gpu.Dispatch) (calls []*native.Call, err error) {
	k := s.Kernel.(*kernel)
	var arguments []unsafe.Pointer
	var shared uint64
	for _, b := range s.Bindings(k.slots) {
		switch b.Kind {
		case abi.Storage:
			arguments = append(arguments, unsafe.Pointer(new(addressOf(b.Buffers[0]))))
		case abi.Value:
			arguments = append(arguments, unsafe.Pointer(unsafe.SliceData(b.Value)))
		case abi.Shared: // all extern __shared__ arrays begin at one address
			shared = max(shared, uint64(b.SharedBytes))
		case abi.Symbol:
			call, err := d.setVariable(stream, k, b.Name, b.Buffers[0])
			if err != nil {
				return nil, fmt.Errorf("%s: %w", k.source.Name, err)
			}
			calls = append(calls, call)
		}
	}
	if err := d.allowShared(k, shared); err != nil {
		return nil, err
	}
	args := []native.Arg{handle(k.function)}
	for _, n := range slices.Concat(s.Groups[:], k.source.Group[:]) {
		args = append(args, native.Word(n))
	}
	return append(calls, d.cu.LaunchKernel.With(append(args, word(shared), handle(stream), native.Ptr(unsafe.SliceData(arguments)), word(0))...)), nil
}

// allowShared opts in where dynamic shared memory goes past the usual limit, as NVIDIA's GPUs allow.
func (d *device) allowShared(k *kernel, dynamic uint64) error {
	total := k.staticShared + dynamic
	if total <= uint64(d.info.SharedBytes) || dynamic <= k.dynamicShared {
		return nil
	}
	if err := k.source.FitsShared(total, gpu.Limits{SharedBytes: max(d.optInShared, d.info.SharedBytes)}); err != nil {
		return err
	}
	k.dynamicShared = dynamic
	return d.cu.FuncSetAttribute(k.function, cu.FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, int32(dynamic))
}
