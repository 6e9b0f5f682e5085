package file

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"vkperf/gpu"
	"vkperf/gpu/abi"
	"vkperf/gpu/native"
	"vkperf/kernels"
)

// A job is one case of a kernel file.
type job struct {
	*kernel
	kernels.Request
	extent    extent
	variables variables // the size and the params
	forC      []byte    // what the C functions get as push
	shape
	data
}

func (k *kernel) batch(request kernels.Request) (*kernels.Batch, error) {
	j, err := k.newJob(request)
	if err != nil {
		return nil, k.ofCase(err)
	}
	batch := &kernels.Batch{Plan: j.plan, Prepare: j.prepare, Fault: func() error { return j.fault }, HostBytes: j.hostBytes()}
	if k.baseline() != "" {
		batch.CPU, batch.LimitThreads = j.share, k.library.limitThreads
		batch.CPURange, batch.Granules = j.callRange, j.granules()
	}
	for i, growth := range k.perUnit(j.extent, j.paramValues()) {
		batch.Buffers = append(batch.Buffers, j.declare(i, uint64(growth)))
	}
	return batch, nil
}

// ofCase words an error that only some cases have. A size that is too large is skipped.
func (k *kernel) ofCase(err error) error {
	if over, ok := errors.AsType[tooLarge](err); ok {
		return gpu.Unsupported("%s %v", filepath.Base(k.KernelFile), over)
	}
	if refusal, ok := errors.AsType[gpu.CompileError](err); ok {
		return refusal
	}
	if _, ok := errors.AsType[*mistake](err); ok {
		return kernels.Mistake(filepath.Base(k.KernelFile) + " " + err.Error())
	}
	return err
}

func (j *job) declare(index int, unitBytes uint64) kernels.Buffer {
	b := j.buffers[index]
	declared := kernels.Buffer{Name: b.name, Role: b.role, Bytes: j.padded(index), ElementBytes: b.element.bytes}
	if j.Device != nil {
		declared.Image = j.found.image(j.Device.API, b, index, j.texels[index])
		declared.Texels = slices.ContainsFunc(j.found.arguments(index, j.Device.API), func(a abi.Argument) bool { return a.Kind.IsTexels() })
	}
	if declared.Image != nil {
		declared.Bytes = j.bytes[index]
	}
	declared.Padding = declared.Bytes - j.bytes[index]
	if b.role != kernels.Out {
		declared.Fill = j.fill(index)
	}
	if b.checked() && j.answered() {
		declared.Expect = j.expect(index)
	}
	if b.checked() {
		j.describeComparison(&declared, index)
	}
	if unitBytes*j.Size == j.bytes[index] {
		declared.UnitBytes = unitBytes
	}
	return declared
}

func (k *kernel) newJob(request kernels.Request) (*job, error) {
	switch {
	case request.Device != nil && k.sources[request.Device.API] == nil:
		return nil, gpu.Unsupported("the kernel file has no source for %s", request.Device.API)
	case request.Device != nil && request.Device.API == gpu.Vulkan && k.found.noCompiler != nil:
		return nil, gpu.UnsupportedError(k.found.noCompiler.Error())
	}
	size, err := k.extentOf(request.Size)
	if err != nil {
		return nil, err
	}
	j := &job{kernel: k, Request: request, extent: size}
	for _, p := range k.params {
		switch text, given := request.Params[p.text]; {
		case given && p.numeric && !isNumber(text):
			return nil, fmt.Errorf("%s is %q: it must be a number", p.text, text)
		case given && !paramText().MatchString(text):
			return nil, fmt.Errorf("%s cannot be %q", p.text, text)
		}
	}
	j.variables = size.with(j.paramValues())
	j.shape, err = k.shape(j.variables)
	if err != nil {
		return nil, err
	}
	j.fillers = make([]kernels.Range, len(k.buffers))
	for i := range k.buffers {
		j.fillers[i], err = j.filler(i)
		if err != nil {
			return nil, err
		}
	}
	j.forC, err = k.forC(size, j.variables, j.push)
	return j, err
}

// paramValues has the first value of each param that the request leaves out.
func (j *job) paramValues() variables {
	values := defaults(j.params)
	for name := range values {
		if text, given := j.Params[name]; given {
			values[name] = text
		}
	}
	return values
}

func (k *kernel) extentOf(n uint64) (extent, error) {
	size := extent{n: n}
	if i := slices.IndexFunc(k.frames, func(frame extent) bool { return frame.n == n }); i >= 0 {
		size = k.frames[i]
	}
	switch {
	case n > maxSize:
		return size, gpu.Unsupported("a kernel file takes sizes up to %d", uint64(maxSize))
	case k.onlySize != 0 && n != k.onlySize:
		return size, gpu.Unsupported("nothing in the kernel file depends on n, so its only size is %d", k.onlySize)
	case k.inFrames && size.frame.Width == 0:
		return size, gpu.Unsupported("the kernel file's sizes are frames: give one such as 1920x1080")
	case n == 0 || !k.fits(size):
		return size, gpu.Unsupported("the size is not a multiple of the kernel file's granule, %d", k.granule)
	}
	return size, nil
}

// padded is a buffer's size in whole 32-bit words.
func (j *job) padded(index int) uint64 { return 4 * kernels.CeilDiv(j.bytes[index], 4) }

func (j *job) plan(buffers []gpu.Buffer, compile kernels.Compiler) (gpu.Plan, error) {
	var steps []gpu.Step
	for i, p := range j.passes {
		dispatch, err := j.dispatch(i, buffers, compile)
		if err != nil {
			return gpu.Plan{}, j.ofCase(err)
		}
		var step gpu.Step = dispatch
		if p.name != "" {
			step = gpu.Section{Name: p.name, Steps: []gpu.Step{dispatch}}
		}
		steps = append(steps, step)
	}
	return gpu.Plan{Steps: gpu.InTurn(steps...)}, nil
}

func (j *job) dispatch(pass int, buffers []gpu.Buffer, compile kernels.Compiler) (gpu.Dispatch, error) {
	b, errBind := j.bind(j.Device.API, pass, j.variables, buffers)
	if _, blind := errors.AsType[blindMistake](errBind); errBind != nil && !blind {
		return gpu.Dispatch{}, errBind
	}
	compiled, err := compile(b.source)
	_, wrongSource := errors.AsType[gpu.CompileError](err)
	_, unsupported := errors.AsType[gpu.UnsupportedError](err)
	if err != nil && errBind != nil && !wrongSource && !unsupported {
		return gpu.Dispatch{}, errBind
	}
	b.dispatch.Kernel = compiled
	return b.dispatch, err
}

// granules is how many runs of units the cores can share out.
func (j *job) granules() uint64 {
	if j.cpu.serial {
		return 1
	}
	return j.extent.rows() / j.granule
}

// bindGranules prepares a call of the baseline for count granules from first.
func (j *job) bindGranules(baseline native.Func, buffers [][]byte, first, count uint64) func() {
	granule := j.extent.rows() / j.granules()
	call := bindCall(baseline, buffers, j.forC, first*granule, count*granule)
	return func() { call.Status() }
}

func (j *job) callRange(buffers [][]byte, first, count uint64) (func(), error) {
	baseline, err := j.library.function(j.baseline())
	if err != nil {
		return nil, err
	}
	return j.bindGranules(baseline, buffers, first, count), nil
}

// share gives each worker whole granules.
func (j *job) share(buffers [][]byte, workers int) (kernels.Share, error) {
	baseline, err := j.library.function(j.baseline())
	if err != nil {
		return nil, err
	}
	var bytes uint64
	for _, buffer := range buffers {
		bytes += uint64(len(buffer))
	}
	if j.cpu.serial {
		bytes = 0
	}
	return kernels.ShareUnits(j.granules(), bytes, workers, func(first, count uint64) func() { return j.bindGranules(baseline, buffers, first, count) }), nil
}
