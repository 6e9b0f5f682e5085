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
	context       cl.Handle
	spares        gpu.Spares[gpu.Memory, allocation]
	staging       gpu.Staging
	queues        map[queueKey]cl.Handle
	plainQueue    cl.Handle  // in order, and not profiled
	constantBytes uint64     // that one argument may have
	marker        gpu.Kernel // does nothing; made on first use
}

func open(ordinal int) (_ gpu.Device, err error) {
	devices, err := find()
	if err != nil {
		return nil, err
	}
	if ordinal >= len(devices) {
		return nil, fmt.Errorf("there is no OpenCL device %d", ordinal)
	}
	d := &device{found: devices[ordinal], queues: map[queueKey]cl.Handle{}}
	defer d.CloseIf(&err)
	d.context, err = d.cl.CreateContext(nil, 1, &d.id, cl.Null, cl.Null)
	if err != nil {
		return nil, err
	}
	d.Add(func() error { return d.cl.ReleaseContext(d.context) })
	d.plainQueue, err = d.queue(queueKey{})
	d.constantBytes = value[uint64](queryOf(d.cl.GetDeviceInfo, d.id), cl.DEVICE_MAX_CONSTANT_BUFFER_SIZE)
	d.staging.Device = d
	d.Add(d.staging.Close)
	return d, err
}

func (d *device) Info() gpu.Info { return d.info }

// A queueKey tells queues apart. Profiling costs time, so plans without timers
// get a queue without it. Only an Overlap uses numbers above 0.
type queueKey struct {
	properties uint64
	number     int
}

// queue makes each queue on first use.
func (d *device) queue(key queueKey) (cl.Handle, error) {
	if queue, ok := d.queues[key]; ok {
		return queue, nil
	}
	queue, err := d.cl.CreateCommandQueue(d.context, d.id, key.properties)
	if err == nil {
		d.queues[key] = queue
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
