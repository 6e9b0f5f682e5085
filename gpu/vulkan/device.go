package vulkan

import (
	"fmt"
	"unsafe"

	"vkperf/gpu"
	"vkperf/gpu/native"
	"vkperf/gpu/vulkan/vk"
)

type device struct {
	*physical
	gpu.Cleanup
	instance *instance
	vk       *vk.Device
	handle   vk.Handle

	queue      *queue   // for kernels
	copyQueues []*queue // for an Overlap's uploads and downloads: none, one for both, or one each
	families   []uint32 // of all those, which share every buffer

	heldBytes   uint64 // by allocations, and by the driver for recorded plans
	staging     gpu.Staging
	spares      gpu.Spares[memoryKind, allocation]
	spareFences gpu.Spares[struct{}, vk.Handle]
	addressed   []*buffer // in host memory, and within reach of any shader that has pointers
}

func open(ordinal int) (_ gpu.Device, err error) {
	in, err := newInstance()
	if err != nil {
		return nil, err
	}
	d := &device{instance: in}
	d.Add(in.Close)
	defer d.CloseIf(&err)
	physicals, err := in.physicalDevices()
	if err != nil {
		return nil, err
	}
	if ordinal >= len(physicals) {
		return nil, fmt.Errorf("there is no Vulkan device %d", ordinal)
	}
	d.physical = physicals[ordinal]

	queueIDs := append([]queueID{{family: d.family}}, d.copyQueueIDs...)
	infos := queueInfos(queueIDs)
	if err := in.CreateDevice(d.physical.handle, &vk.DeviceCreateInfo{
		SType:                   vk.STRUCTURE_TYPE_DEVICE_CREATE_INFO,
		PNext:                   unsafe.Pointer(d.features.chain),
		QueueCreateInfoCount:    uint32(len(infos)),
		PQueueCreateInfos:       &infos[0],
		EnabledExtensionCount:   uint32(len(d.features.extensions)),
		PpEnabledExtensionNames: native.CStrings(d.features.extensions),
	}, vk.Null, &d.handle); err != nil {
		return nil, err
	}
	d.vk, err = in.Device(d.handle)
	if err != nil {
		return nil, err
	}
	d.AddFunc(func() { d.vk.DestroyDevice(d.handle, vk.Null) })
	d.staging.Device = d
	d.Add(d.staging.Close)
	for _, info := range infos {
		d.families = append(d.families, info.QueueFamilyIndex)
	}
	var queues []*queue
	for _, id := range queueIDs {
		q, err := d.openQueue(id)
		if err != nil {
			return nil, err
		}
		queues = append(queues, q)
	}
	d.queue, d.copyQueues = queues[0], queues[1:]
	return d, nil
}

func (d *device) Info() gpu.Info { return d.info }

// create makes an object with one of Vulkan's pairs of calls, and leaves its end to owner.
func create[Info any](d *device, owner *gpu.Cleanup,
	begin func(device vk.Handle, info *Info, allocator vk.Handle, object *vk.Handle) error,
	end func(device, object, allocator vk.Handle), info *Info,
) (object vk.Handle, err error) {
	err = begin(d.handle, info, vk.Null, &object)
	if err == nil {
		owner.AddFunc(func() { end(d.handle, object, vk.Null) })
	}
	return object, err
}
