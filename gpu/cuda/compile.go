package cuda

import (
	"cmp"
	"errors"
	"regexp"
	"slices"

	"vkperf/gpu"
	"vkperf/gpu/cuda/cu"
	"vkperf/gpu/native"
)

// compile implements gpu.Driver's Compile.
func (b backend) compile(device gpu.Info, source gpu.Source) (*gpu.Binary, error) {
	rtc, err := b.compiler()
	if err != nil {
		return nil, err
	}
	var options []string
	if device.Architecture != "" {
		options = []string{"--gpu-architecture=" + device.Architecture}
	}
	binary, err := Compile(b.Dialect, rtc, source, options...)
	if err != nil {
		return nil, source.BlameSharedMemory(err, device.Limits)
	}
	return &binary, nil
}

// Compile turns a source into machine code. It needs no device.
func Compile(dialect *cu.Dialect, rtc *cu.Compiler, source gpu.Source, target ...string) (_ gpu.Binary, err error) {
	var program cu.Handle
	headers, headerNames := dialect.StandardHeaders()
	if err := rtc.CreateProgram(&program, source.Code, source.Name, int32(len(headers)), native.CStrings(headers), native.CStrings(headerNames)); err != nil {
		return gpu.Binary{}, err
	}
	defer func() { err = errors.Join(err, rtc.DestroyProgram(&program)) }()
	names := append([]string{source.Entry}, source.Variables()...)
	for _, name := range names {
		if err := rtc.AddNameExpression(program, "&"+name); err != nil { // this also instantiates a template
			return gpu.Binary{}, err
		}
	}
	options := slices.Concat(target, dialect.IncludeOptions(), source.Defines(), source.Options)
	if err := rtc.CompileProgram(program, int32(len(options)), native.CStrings(options)); err != nil {
		log, logErr := product(program, rtc.GetProgramLogSize, rtc.GetProgramLog)
		return gpu.Binary{}, errors.Join(gpu.CompileError{Name: source.Name, Log: withRemedy(cmp.Or(native.GoString(log), err.Error()))}, logErr)
	}
	linked := map[string]string{}
	for _, name := range names {
		var lowered *byte
		_ = rtc.GetLoweredName(program, "&"+name, &lowered) // older hiprtc knows none for a variable, which then keeps its own
		linked[name] = cmp.Or(native.GoStringAt(lowered), name)
	}
	code, err := product(program, rtc.GetCodeSize, rtc.GetCode)
	return gpu.Binary{Code: code, Linked: linked}, err
}

// withRemedy adds to a log in which NVRTC has met host code, as most .cu files have beside their kernels.
func withRemedy(log string) string {
	if regexp.MustCompile(`not allowed in JIT mode|cannot open source file`).MatchString(log) {
		return "NVRTC compiles device code only. Put any host code, and the headers that only it needs, under #ifndef __CUDACC_RTC__.\n" + log
	}
	return log
}

func product(program cu.Handle, getSize func(cu.Handle, *uintptr) error, get func(cu.Handle, *byte) error) ([]byte, error) {
	var size uintptr
	if err := getSize(program, &size); err != nil {
		return nil, err
	}
	data := make([]byte, size+1)
	return data, get(program, &data[0])
}
