package worker

import (
	"errors"

	"vkperf/collect/protocol"
	"vkperf/gpu"
	"vkperf/kernels"
)

// compileOnly compiles a task's kernels, binds them and records their plan. It
// executes nothing: no kernel, and none of the user's functions.
func (w *worker) compileOnly(t protocol.Task) (protocol.Outcome, error) {
	spec := w.specsFor(t)[0]
	err := w.fitsMemory([]partSpec{spec}, false)
	if err == nil {
		err = w.device.bindOnly(spec)
	}
	if mistake, is := errors.AsType[gpu.CompileError](err); is {
		return protocol.Outcome{CompileError: mistake.Error()}, nil
	}
	if mistake, is := errors.AsType[kernels.Mistake](err); is {
		return protocol.Outcome{CompileError: mistake.Error()}, nil
	}
	if unsupported, is := errors.AsType[gpu.UnsupportedError](err); is {
		return protocol.Outcome{Skipped: unsupported.Error()}, nil
	}
	return protocol.Outcome{}, err
}

func (d *device) bindOnly(spec partSpec) (err error) {
	batch, err := spec.workload.Batch(spec.request)
	if err != nil {
		return err
	}
	var cleanup gpu.Cleanup
	defer func() { err = closeUnlessBroken(&cleanup, err) }()
	buffers := make([]gpu.Buffer, len(batch.Buffers))
	for i, declared := range batch.Buffers {
		buffers[i], err = d.allocate(declared)
		if err != nil {
			return err
		}
		cleanup.Add(buffers[i].Close)
	}
	plan, err := batch.Plan(buffers, d.kernelOf)
	if err != nil {
		return err
	}
	recording, err := gpu.Record(d.Device, plan, gpu.NoTimers)
	if err == nil {
		cleanup.Add(recording.Close)
	}
	return err
}

func (d *device) allocate(declared kernels.Buffer) (gpu.Buffer, error) {
	switch {
	case declared.Image != nil:
		return gpu.NewImage(d.Device, *declared.Image, gpu.OnDevice)
	case declared.Memory == gpu.Pageable:
		return gpu.NewHostBuffer(declared.Bytes), nil
	}
	return d.NewBuffer(declared.Bytes, declared.Memory)
}
