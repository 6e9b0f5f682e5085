package cuda

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"vkperf/gpu"
	"vkperf/gpu/cuda/cu"
	"vkperf/gpu/native"
)

type kernel struct {
	gpu.Cleanup
	function cu.Handle
	group    [3]uint32
}

func (d *device) NewKernel(source gpu.Source) (_ gpu.Kernel, err error) {
	if err := source.Fits(d.info.Limits); err != nil {
		return nil, err
	}
	if d.rtc == nil {
		d.rtc, err = d.compiler()
		if err != nil {
			return nil, err
		}
	}
	code, err := Compile(d.rtc, source, d.target...)
	if err != nil {
		return nil, source.BlameSharedMemory(err, d.info.Limits)
	}
	k := &kernel{group: source.Group}
	defer k.CloseIf(&err)
	var module cu.Handle
	if err := d.cu.ModuleLoadData(&module, &code[0]); err != nil {
		return nil, fmt.Errorf("%s: %w", source.Name, err)
	}
	k.Add(func() error { return d.cu.ModuleUnload(module) })
	if err := d.cu.ModuleGetFunction(&k.function, module, source.Entry); err != nil {
		return nil, fmt.Errorf(`%s: %w: declare it as extern "C" __global__ void %s`, source.Name, err, source.Entry)
	}
	var shared int32
	if err := d.cu.FuncGetAttribute(&shared, cu.FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, k.function); err != nil {
		return nil, err
	}
	if err := source.FitsShared(uint64(shared), d.info.Limits); err != nil {
		return nil, err
	}
	return k, d.checkArguments(k, source)
}

// Compile turns a source into the device's machine code. It needs no device.
func Compile(rtc *cu.Compiler, source gpu.Source, target ...string) (_ []byte, err error) {
	var program cu.Handle
	if err := rtc.CreateProgram(&program, source.Code, source.Name, 0, nil, nil); err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, rtc.DestroyProgram(&program)) }()
	options := slices.Concat(target, source.Defines())
	if err := rtc.CompileProgram(program, int32(len(options)), native.CStrings(options)); err != nil {
		log, logErr := product(program, rtc.GetProgramLogSize, rtc.GetProgramLog)
		return nil, errors.Join(gpu.CompileError{Name: source.Name, Log: cmp.Or(native.GoString(log), err.Error())}, logErr)
	}
	return product(program, rtc.GetCodeSize, rtc.GetCode)
}

func product(program cu.Handle, getSize func(cu.Handle, *uintptr) error, get func(cu.Handle, *byte) error) ([]byte, error) {
	var size uintptr
	if err := getSize(program, &size); err != nil {
		return nil, err
	}
	data := make([]byte, size+1)
	return data, get(program, &data[0])
}

// checkArguments asks the driver, where it can tell, since a launch does not check them.
func (d *device) checkArguments(k *kernel, source gpu.Source) error {
	if d.cu.FuncGetParamInfo == nil {
		return nil
	}
	var sizes []uintptr
	for {
		var offset, size uintptr
		err := d.cu.FuncGetParamInfo(k.function, uintptr(len(sizes)), &offset, &size)
		if native.StatusOf(err) == cu.ERROR_INVALID_VALUE { // past the last
			break
		} else if err != nil {
			return err
		}
		sizes = append(sizes, size)
	}
	if err := source.Takes(len(sizes)); err != nil {
		return err
	}
	for index, size := range sizes {
		if index < source.Buffers && size != 8 {
			return fmt.Errorf("%s: argument %d must be a pointer", source.Name, index+1)
		} else if index >= source.Buffers && size != 4 {
			return fmt.Errorf("%s: argument %d must be a 32-bit value", source.Name, index+1)
		}
	}
	return nil
}

func (d *device) launch(stream cu.Handle, s gpu.Dispatch) *native.Call {
	k := s.Kernel.(*kernel)
	var arguments []unsafe.Pointer
	for _, b := range s.Buffers {
		arguments = append(arguments, unsafe.Pointer(new(addressOf(b))))
	}
	for i := range s.Push {
		arguments = append(arguments, unsafe.Pointer(&s.Push[i]))
	}
	args := []native.Arg{handle(k.function)}
	for _, n := range slices.Concat(s.Groups[:], k.group[:]) {
		args = append(args, native.Word(n))
	}
	return d.cu.LaunchKernel.With(append(args, word(0), handle(stream), native.Ptr(unsafe.SliceData(arguments)), word(0))...)
}
