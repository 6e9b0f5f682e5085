package vulkan

import (
	"math"
	"slices"

	"vkperf/gpu/vulkan/vk"
)

// A queueID names one of a device's queues before the device is opened.
type queueID struct{ family, index uint32 }

// A queue comes with the pool that its command buffers are taken from.
type queue struct {
	handle, pool vk.Handle
	scope        scope // all that it can do
}

// chooseFamily returns a compute family, or -1. One with a timer comes first,
// and then one without graphics, which answers sooner and is not behind the desktop's work.
func chooseFamily(families []vk.QueueFamilyProperties) int {
	best, bestScore := -1, math.MinInt
	for i, family := range families {
		score := 0
		if family.TimestampValidBits > 0 {
			score += 2
		}
		if family.QueueFlags&vk.QUEUE_GRAPHICS_BIT == 0 {
			score++
		}
		if family.QueueFlags&vk.QUEUE_COMPUTE_BIT != 0 && score > bestScore {
			best, bestScore = i, score
		}
	}
	return best
}

// chooseCopyQueues returns up to two queues that can copy beside the first of
// the compute family: those of the copy engines, and then its own other ones.
func chooseCopyQueues(families []vk.QueueFamilyProperties, compute uint32) []queueID {
	var queues []queueID
	engines := slices.IndexFunc(families, func(f vk.QueueFamilyProperties) bool {
		return f.QueueFlags&^vk.QUEUE_SPARSE_BINDING_BIT == vk.QUEUE_TRANSFER_BIT
	})
	if engines >= 0 {
		for index := range families[engines].QueueCount {
			queues = append(queues, queueID{uint32(engines), index})
		}
	}
	for index := uint32(1); index < families[compute].QueueCount; index++ {
		queues = append(queues, queueID{compute, index})
	}
	return queues[:min(len(queues), 2)]
}

// queueInfos asks for queues, which are numbered from 0 within each family.
func queueInfos(queues []queueID) []vk.DeviceQueueCreateInfo {
	priorities := slices.Repeat([]float32{1}, len(queues))
	var infos []vk.DeviceQueueCreateInfo
	for _, id := range queues {
		if id.index == 0 {
			infos = append(infos, vk.DeviceQueueCreateInfo{
				SType: vk.STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, QueueFamilyIndex: id.family, PQueuePriorities: &priorities[0],
			})
		}
		infos[slices.IndexFunc(infos, func(info vk.DeviceQueueCreateInfo) bool { return info.QueueFamilyIndex == id.family })].QueueCount++
	}
	return infos
}

func (d *device) openQueue(id queueID) (q *queue, err error) {
	q = &queue{scope: transferScope}
	if id.family == d.family {
		q.scope = deviceScope
	}
	d.vk.GetDeviceQueue(d.handle, id.family, id.index, &q.handle)
	q.pool, err = create(d, &d.Cleanup, d.vk.CreateCommandPool, d.vk.DestroyCommandPool,
		&vk.CommandPoolCreateInfo{SType: vk.STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, QueueFamilyIndex: id.family})
	return q, err
}
