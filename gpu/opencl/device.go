package opencl

import (
	"fmt"

	"vkperf/gpu"
	"vkperf/gpu/native"
	"vkperf/gpu/opencl/cl"
)

type device struct {
	found
	gpu.Cleanup
	context cl.Handle
	staging gpu.Staging
	queues  map[uint64]cl.Handle // by their properties
	marker  gpu.Kernel           // does nothing; made on first use
}

func open(ordinal int) (_ gpu.Device, err error) {
	devices, err := find()
	if err != nil {
		return nil, err
	}
	if ordinal >= len(devices) {
		return nil, fmt.Errorf("there is no OpenCL device %d", ordinal)
	}
	d := &device{found: devices[ordinal], queues: map[uint64]cl.Handle{}}
	defer d.CloseIf(&err)
	if d.context, err = d.cl.CreateContext(nil, 1, &d.id, cl.Null, cl.Null); err != nil {
		return nil, err
	}
	d.Add(func() error { return d.cl.ReleaseContext(d.context) })
	_, err = d.queue(0)
	d.staging.Device = d
	d.Add(d.staging.Close)
	return d, err
}

func (d *device) Info() gpu.Info { return d.info }

// queue returns the queue with these properties. Profiling costs time, so
// plans without timers get a queue without it.
func (d *device) queue(properties uint64) (cl.Handle, error) {
	if queue, ok := d.queues[properties]; ok {
		return queue, nil
	}
	queue, err := d.cl.CreateCommandQueue(d.context, d.id, properties)
	if err == nil {
		d.queues[properties] = queue
		d.Add(func() error { return d.cl.ReleaseCommandQueue(queue) })
	}
	return queue, err
}

var (
	word   = native.Word[uint64]
	handle = native.Word[cl.Handle]
)

// enqueue prepares one of the clEnqueue calls, which end with an empty wait
// list and no event.
func enqueue(f native.Func, queue cl.Handle, args ...native.Arg) *native.Call {
	return f.With(append(append([]native.Arg{handle(queue)}, args...), word(0), word(0), word(0))...)
}
