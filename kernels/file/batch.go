package file

import (
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"strconv"

	"vkperf/gpu"
	"vkperf/kernels"
)

// A job is one case of a kernel file.
type job struct {
	*kernel
	kernels.Request
	values variables // of the params
	shape
	data
}

func (k *kernel) batch(request kernels.Request) (*kernels.Batch, error) {
	j, err := k.newJob(request)
	if over, ok := errors.AsType[tooLarge](err); ok {
		return nil, gpu.Unsupported("%s %v", filepath.Base(k.kernelFile), over)
	}
	if _, ok := errors.AsType[*mistake](err); ok {
		return nil, fmt.Errorf("%s %w", filepath.Base(k.kernelFile), err)
	}
	if err != nil {
		return nil, err
	}
	batch := &kernels.Batch{Plan: j.plan, Prepare: j.prepare, Fault: func() error { return j.fault }, HostBytes: j.hostBytes()}
	if k.baseline() != "" {
		batch.CPU, batch.LimitThreads = j.share, k.library.limitThreads
	}
	growth := k.perUnit(j.Size, j.values)
	for i, b := range k.buffers {
		declared := kernels.Buffer{Name: b.name, Role: b.role, Bytes: j.padded(i), Padding: j.padded(i) - j.bytes[i], ElementBytes: b.element.bytes}
		if b.role != kernels.Out {
			declared.Fill = j.fill(i)
		}
		if b.checked() && j.answered() {
			declared.Expect = j.expect(i)
		}
		if b.element.float { // even with no tolerance, so that they are shown as floats
			declared.Near = func(want, got []byte) bool {
				return b.tolerance != nil && b.tolerance.near(b.element.number(want), b.element.number(got))
			}
		}
		if each := uint64(growth[i]); each*j.Size == j.bytes[i] {
			declared.UnitBytes = each
		}
		batch.Buffers = append(batch.Buffers, declared)
	}
	return batch, nil
}

func (k *kernel) newJob(request kernels.Request) (*job, error) {
	switch {
	case request.Device != nil && k.sources[request.Device.API] == nil:
		return nil, gpu.Unsupported("the kernel file has no source for %s", request.Device.API)
	case request.Device != nil && request.Device.API == gpu.Vulkan && k.noVulkan != nil:
		return nil, gpu.UnsupportedError(k.noVulkan.Error())
	case request.Size > maxSize:
		return nil, gpu.Unsupported("a kernel file takes sizes up to %d", uint64(maxSize))
	case k.onlySize != 0 && request.Size != k.onlySize:
		return nil, gpu.Unsupported("nothing in the kernel file depends on n, so its only size is %d", k.onlySize)
	case request.Size == 0 || request.Size%k.granule != 0:
		return nil, gpu.Unsupported("the size is not a multiple of the kernel file's granule, %d", k.granule)
	}
	j := &job{kernel: k, Request: request, values: variables{}}
	for _, p := range k.params {
		j.values[p.text] = p.values[0]
		if text, given := request.Params[p.text]; given {
			value, err := strconv.ParseUint(text, 10, 32)
			if err != nil {
				return nil, fmt.Errorf("%s is %q: it must be a whole number from 0 to %d", p.text, text, uint32(math.MaxUint32))
			}
			j.values[p.text] = value
		}
	}
	var err error
	j.shape, err = k.shape(request.Size, j.values)
	return j, err
}

// padded is a buffer's size in whole 32-bit words.
func (j *job) padded(index int) uint64 { return 4 * kernels.CeilDiv(j.bytes[index], 4) }

func (j *job) plan(buffers []gpu.Buffer, compile kernels.Compiler) (gpu.Plan, error) {
	var plan gpu.Plan
	for i, p := range j.passes {
		src, l := j.sources[j.Device.API][i], j.launches[i]
		code := gpu.Source{
			Name: filepath.Base(src.file.text), Code: src.text, Entry: src.entry,
			Buffers: len(p.buffers), PushWords: len(l.push), Group: l.workgroup, Constants: j.constants(j.Device.API, j.values),
		}
		if j.Device.API == gpu.Vulkan {
			sh, entry, err := j.fit(p, src, l, j.values)
			if err != nil {
				return plan, fmt.Errorf("%s %w", filepath.Base(j.kernelFile), err)
			}
			code.Code, code.Entry = sh.code, entry
		}
		compiled, err := compile(code)
		if err != nil {
			return plan, err
		}
		dispatch := gpu.Dispatch{Kernel: compiled, Push: l.push, Groups: l.grid}
		for _, index := range p.buffers {
			dispatch.Buffers = append(dispatch.Buffers, buffers[index])
		}
		if i > 0 {
			plan.Steps = append(plan.Steps, gpu.Barrier{})
		}
		var step gpu.Step = dispatch
		if p.name != "" {
			step = gpu.Section{Name: p.name, Steps: []gpu.Step{dispatch}}
		}
		plan.Steps = append(plan.Steps, step)
	}
	return plan, nil
}

// share gives each worker whole granules.
func (j *job) share(buffers [][]byte, workers int) (kernels.Share, error) {
	baseline, err := j.library.function(j.baseline())
	if err != nil {
		return nil, err
	}
	granule, bytes := j.granule, uint64(0)
	for _, buffer := range buffers {
		bytes += uint64(len(buffer))
	}
	if j.cpu.serial {
		granule, bytes = j.Size, 0
	}
	return kernels.ShareUnits(j.Size/granule, bytes, workers, func(first, count uint64) func() {
		call := bind(baseline, buffers, j.push, first*granule, count*granule)
		return func() { call.Status() }
	}), nil
}
