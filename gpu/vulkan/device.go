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
	queue    vk.Handle
	pool     vk.Handle

	staging    gpu.Staging
	spareSlots []*buffer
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

	if err := in.CreateDevice(d.physical.handle, &vk.DeviceCreateInfo{
		SType:                vk.STRUCTURE_TYPE_DEVICE_CREATE_INFO,
		PNext:                unsafe.Pointer(&d.features.all),
		QueueCreateInfoCount: 1,
		PQueueCreateInfos: &vk.DeviceQueueCreateInfo{
			SType: vk.STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, QueueFamilyIndex: d.family, QueueCount: 1, PQueuePriorities: new(float32(1)),
		},
		EnabledExtensionCount:   uint32(len(d.features.extensions)),
		PpEnabledExtensionNames: native.CStrings(d.features.extensions),
	}, vk.Null, &d.handle); err != nil {
		return nil, err
	}
	if d.vk, err = in.Device(d.handle); err != nil {
		return nil, err
	}
	d.AddFunc(func() { d.vk.DestroyDevice(d.handle, vk.Null) })
	d.staging.Device = d
	d.Add(d.staging.Close)
	d.vk.GetDeviceQueue(d.handle, d.family, 0, &d.queue)
	d.pool, err = create(d, &d.Cleanup, d.vk.CreateCommandPool, d.vk.DestroyCommandPool,
		&vk.CommandPoolCreateInfo{SType: vk.STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, QueueFamilyIndex: d.family})
	return d, err
}

func (d *device) Info() gpu.Info { return d.info }

// create makes an object with one of Vulkan's pairs of calls, and leaves its end to owner.
func create[Info any](d *device, owner *gpu.Cleanup,
	begin func(device vk.Handle, info *Info, allocator vk.Handle, object *vk.Handle) error,
	end func(device, object, allocator vk.Handle), info *Info,
) (object vk.Handle, err error) {
	if err = begin(d.handle, info, vk.Null, &object); err == nil {
		owner.AddFunc(func() { end(d.handle, object, vk.Null) })
	}
	return object, err
}
