package cuda

import (
	"fmt"
	"runtime"

	"vkperf/gpu"
	"vkperf/gpu/cuda/cu"
	"vkperf/gpu/native"
)

type device struct {
	backend
	gpu.Cleanup
	cu            *cu.Runtime
	id            int32
	info          gpu.Info
	optInShared   uint32 // the shared memory that a kernel may ask for; 0 on HIP
	sharesManaged bool   // the host may touch managed memory while a kernel runs

	stream      cu.Handle
	sideStreams []cu.Handle // for an Overlap; made on first use
	spares      gpu.Spares[gpu.Memory, cu.Pointer]
	staging     gpu.Staging
}

func (b backend) open(ordinal int) (_ gpu.Device, err error) {
	api, count, err := b.start()
	if err != nil {
		return nil, err
	}
	if ordinal >= count {
		return nil, fmt.Errorf("there is no %s device %d", b.api, ordinal)
	}
	d := &device{backend: b, cu: api}
	defer d.CloseIf(&err)
	if err := d.describe(ordinal); err != nil {
		return nil, err
	}
	runtime.LockOSThread() // a context is current on one thread
	d.AddFunc(runtime.UnlockOSThread)
	var context cu.Handle
	if err := api.DevicePrimaryCtxRetain(&context, d.id); err != nil {
		return nil, err
	}
	d.Add(func() error { return api.DevicePrimaryCtxRelease(d.id) })
	if err := api.CtxSetCurrent(context); err != nil {
		return nil, err
	}
	var free, total uintptr
	if err := api.MemGetInfo(&free, &total); err != nil {
		return nil, err
	}
	d.info.FreeBytes = uint64(free)
	d.stream, err = d.newStream()
	if err != nil {
		return nil, err
	}
	d.staging.Device = d
	d.Add(d.staging.Close)
	return d, nil
}

func (d *device) newStream() (stream cu.Handle, err error) {
	if err := d.cu.StreamCreate(&stream, cu.STREAM_NON_BLOCKING); err != nil {
		return 0, err
	}
	d.Add(func() error { return d.cu.StreamDestroy(stream) })
	return stream, nil
}

func (d *device) Info() gpu.Info { return d.info }

var (
	word    = native.Word[uint64]
	handle  = native.Word[cu.Handle]
	pointer = native.Word[cu.Pointer]
)

// now makes an asynchronous call, and waits for it.
func (d *device) now(call *native.Call) error {
	if err := call.Do(); err != nil {
		return err
	}
	return d.cu.StreamSynchronize.With(handle(d.stream)).Do()
}
