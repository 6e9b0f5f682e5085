package cuda

import (
	"cmp"
	"errors"
	"slices"

	"vkperf/gpu"
	"vkperf/gpu/abi"
	"vkperf/gpu/cuda/cu"
	"vkperf/gpu/native"
)

// A Binary is machine code for one device.
type Binary struct {
	Code []byte
	// Linked gives the names in Code of the entry point and the variables, by their names in C++.
	Linked map[string]string
}

// Compile turns a source into machine code. It needs no device.
func Compile(rtc *cu.Compiler, source gpu.Source, target ...string) (_ Binary, err error) {
	var program cu.Handle
	if err := rtc.CreateProgram(&program, source.Code, source.Name, 0, nil, nil); err != nil {
		return Binary{}, err
	}
	defer func() { err = errors.Join(err, rtc.DestroyProgram(&program)) }()
	names := namesIn(source)
	for _, name := range names {
		if err := rtc.AddNameExpression(program, "&"+name); err != nil { // this also instantiates a template
			return Binary{}, err
		}
	}
	options := slices.Concat(target, source.Defines(), source.Options)
	if err := rtc.CompileProgram(program, int32(len(options)), native.CStrings(options)); err != nil {
		log, logErr := product(program, rtc.GetProgramLogSize, rtc.GetProgramLog)
		return Binary{}, errors.Join(gpu.CompileError{Name: source.Name, Log: cmp.Or(native.GoString(log), err.Error())}, logErr)
	}
	linked := map[string]string{}
	for _, name := range names {
		var lowered *byte
		_ = rtc.GetLoweredName(program, "&"+name, &lowered) // older hiprtc knows none for a variable, which then keeps its own
		linked[name] = cmp.Or(native.GoStringAt(lowered), name)
	}
	code, err := product(program, rtc.GetCodeSize, rtc.GetCode)
	return Binary{code, linked}, err
}

// namesIn lists what the host looks up in a source's code.
func namesIn(source gpu.Source) []string {
	names := []string{source.Entry}
	for _, symbol := range source.Symbols {
		names = append(names, symbol.Name)
	}
	for _, slot := range source.Slots {
		if slot.Kind == abi.Symbol {
			names = append(names, slot.Name)
		}
	}
	return names
}

func product(program cu.Handle, getSize func(cu.Handle, *uintptr) error, get func(cu.Handle, *byte) error) ([]byte, error) {
	var size uintptr
	if err := getSize(program, &size); err != nil {
		return nil, err
	}
	data := make([]byte, size+1)
	return data, get(program, &data[0])
}
