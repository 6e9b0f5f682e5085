package vulkan

import (
	"slices"

	"vkperf/gpu"
	"vkperf/gpu/native"
	"vkperf/gpu/vulkan/vk"
)

// A recorder turns steps into the calls that fill command buffers. The calls
// are made afterwards, all together, so that recording time is the driver's alone.
type recorder struct {
	*commands
	draft
	calls   native.Sequence
	ring    []*buffer
	between scope // what a Barrier orders
	marks   int
}

// A draft is the leg that is being recorded.
type draft struct {
	*leg
	bound     gpu.Dispatch // what the last dispatch left bound
	staged    uint64       // the bytes of its slot that are taken
	hostReads bool
}

// A scope is the stages and the kinds of access on one side of a barrier.
type scope struct{ stages, reads, writes uint32 }

var (
	shaderScope = scope{vk.PIPELINE_STAGE_COMPUTE_SHADER_BIT, vk.ACCESS_SHADER_READ_BIT, vk.ACCESS_SHADER_WRITE_BIT}
	deviceScope = scope{
		shaderScope.stages | vk.PIPELINE_STAGE_TRANSFER_BIT,
		shaderScope.reads | vk.ACCESS_TRANSFER_READ_BIT,
		shaderScope.writes | vk.ACCESS_TRANSFER_WRITE_BIT,
	}
	hostScope = scope{stages: vk.PIPELINE_STAGE_HOST_BIT, reads: vk.ACCESS_HOST_READ_BIT}
)

func (d *device) Record(plan gpu.Plan) (gpu.Commands, error) {
	return d.build(plan.Wait, plan.Marks(), func(r *recorder) error {
		r.between = shaderScope
		for _, step := range plan.Steps {
			switch step.(type) {
			case gpu.Fill, gpu.Copy:
				r.between = deviceScope
			}
		}
		for _, step := range plan.Steps {
			if err := r.step(step); err != nil {
				return err
			}
		}
		return nil
	})
}

// build makes command buffers of what fill emits.
func (d *device) build(wait gpu.Wait, marks int, fill func(*recorder) error) (_ *commands, err error) {
	c := &commands{device: d}
	defer c.CloseIf(&err)
	r := &recorder{commands: c}
	if err := r.beginLeg(); err != nil {
		return nil, err
	}
	if marks > 0 && d.timer.validBits > 0 {
		if err := c.prepareQueries(marks); err != nil {
			return nil, err
		}
		if d.features.hostReset.HostQueryReset == 0 {
			r.emit(d.vk.CmdResetQueryPool, handle(c.queries), word(0), native.Word(marks))
		}
	}
	if err := fill(r); err != nil {
		return nil, err
	}
	r.endLeg()
	if err := c.prepareLegs(wait); err != nil {
		return nil, err
	}
	return c, r.record()
}

func (r *recorder) beginLeg() error {
	d, l := r.device, &leg{}
	if err := d.vk.AllocateCommandBuffers(d.handle, &vk.CommandBufferAllocateInfo{
		SType: vk.STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, CommandPool: d.pool, CommandBufferCount: 1,
	}, &l.buffer); err != nil {
		return err
	}
	r.AddFunc(func() { d.vk.FreeCommandBuffers(d.handle, d.pool, 1, &l.buffer) })
	r.legs, r.draft = append(r.legs, l), draft{leg: l}
	r.emit(d.vk.BeginCommandBuffer, native.Ptr(&vk.CommandBufferBeginInfo{SType: vk.STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO}))
	return nil
}

func (r *recorder) endLeg() {
	if r.hostReads {
		r.barrier(deviceScope, hostScope)
	}
	r.emit(r.device.vk.EndCommandBuffer)
}

func (r *recorder) record() error {
	if err := r.calls.Run(); err != nil {
		return err
	}
	r.hostNs = r.calls.StampsNs
	return takeFindings()
}

func (r *recorder) barrier(before, after scope) {
	r.emit(r.device.vk.CmdPipelineBarrier, native.Word(before.stages), native.Word(after.stages), word(0), word(1),
		native.Ptr(&vk.MemoryBarrier{
			SType: vk.STRUCTURE_TYPE_MEMORY_BARRIER, SrcAccessMask: before.writes, DstAccessMask: after.reads | after.writes,
		}), word(0), word(0), word(0), word(0))
}

var word = native.Word[uint64]

func handle(h vk.Handle) native.Arg { return native.Word(h) }

func (r *recorder) emit(f native.Func, args ...native.Arg) {
	r.calls.Add(f.With(append([]native.Arg{handle(r.buffer)}, args...)...))
}

func (r *recorder) step(step gpu.Step) error {
	switch s := step.(type) {
	case gpu.Dispatch:
		return r.dispatch(s)
	case gpu.Copy:
		return r.copy(s)
	case gpu.Fill:
		r.emit(r.device.vk.CmdFillBuffer, handle(s.Dst.(*buffer).handle), word(0), word(vk.WHOLE_SIZE), native.Word(s.Value))
	case gpu.Barrier:
		r.barrier(r.between, r.between)
	case gpu.Mark:
		r.mark(s)
	}
	return nil
}

func (r *recorder) dispatch(s gpu.Dispatch) error {
	calls, k := r.device.vk, s.Kernel.(*kernel)
	fresh := s.Kernel != r.bound.Kernel
	if fresh {
		r.emit(calls.CmdBindPipeline, word(vk.PIPELINE_BIND_POINT_COMPUTE), handle(k.pipeline))
	}
	if len(s.Buffers) > 0 && (fresh || !slices.Equal(s.Buffers, r.bound.Buffers)) {
		set, err := r.device.bind(&r.Cleanup, k, s.Buffers)
		if err != nil {
			return err
		}
		r.emit(calls.CmdBindDescriptorSets, word(vk.PIPELINE_BIND_POINT_COMPUTE), handle(k.layout), word(0), word(1), native.Ptr(&set), word(0), word(0))
	}
	if len(s.Push) > 0 && (fresh || !slices.Equal(s.Push, r.bound.Push)) {
		r.emit(calls.CmdPushConstants, handle(k.layout), word(vk.SHADER_STAGE_COMPUTE_BIT), word(0), native.Word(4*len(s.Push)), native.Ptr(&s.Push[0]))
	}
	r.bound, r.computes = s, true
	r.emit(calls.CmdDispatch, native.Word(s.Groups[0]), native.Word(s.Groups[1]), native.Word(s.Groups[2]))
	return nil
}

// copy leaves the host's side of a transfer to the legs. Memory that the host
// cannot reach itself goes through the ring.
func (r *recorder) copy(s gpu.Copy) error {
	dst, _ := s.Dst.(*buffer)
	src, _ := s.Src.(*buffer)
	switch {
	case src == nil && dst.mapped != nil:
		r.upload(dst.mapped, s.Src.(gpu.HostBuffer), dst.size)
	case src == nil:
		return r.stage(dst.size, func(slot *buffer, inSlot, offset, bytes uint64) {
			r.upload(slot.mapped[inSlot:][:bytes], s.Src.(gpu.HostBuffer)[offset:], dst.size)
			r.copyRegion(dst, slot, vk.BufferCopy{SrcOffset: inSlot, DstOffset: offset, Size: bytes})
		})
	case dst == nil && src.readable:
		r.download(s.Dst.(gpu.HostBuffer), src.mapped, src.size)
	case dst == nil:
		return r.stage(src.size, func(slot *buffer, inSlot, offset, bytes uint64) {
			r.copyRegion(slot, src, vk.BufferCopy{SrcOffset: offset, DstOffset: inSlot, Size: bytes})
			r.download(s.Dst.(gpu.HostBuffer)[offset:], slot.mapped[inSlot:][:bytes], src.size)
		})
	default:
		r.copyRegion(dst, src, vk.BufferCopy{Size: src.size})
	}
	return nil
}

func (r *recorder) upload(dst, src []byte, of uint64) {
	r.uploads = append(r.uploads, gpu.HostCopy{Dst: dst, Src: src, Of: of})
}

func (r *recorder) download(dst, src []byte, of uint64) {
	r.downloads, r.hostReads = append(r.downloads, gpu.HostCopy{Dst: dst, Src: src, Of: of}), true
}

// stage finds room for size bytes, piece by piece, and begins a leg whenever a slot is full.
func (r *recorder) stage(size uint64, move func(slot *buffer, inSlot, offset, bytes uint64)) error {
	for offset := uint64(0); offset < size; {
		if r.staged == slotBytes {
			r.endLeg()
			if err := r.beginLeg(); err != nil {
				return err
			}
		}
		place := (len(r.legs) - 1) % ringSlots
		if place == len(r.ring) {
			slot, err := r.device.borrowSlot(&r.Cleanup)
			if err != nil {
				return err
			}
			r.ring = append(r.ring, slot)
		}
		bytes := min(size-offset, slotBytes-r.staged)
		move(r.ring[place], r.staged, offset, bytes)
		offset, r.staged = offset+bytes, (r.staged+bytes+slotAlign-1)/slotAlign*slotAlign
	}
	return nil
}

func (r *recorder) copyRegion(dst, src *buffer, region vk.BufferCopy) {
	r.emit(r.device.vk.CmdCopyBuffer, handle(src.handle), handle(dst.handle), word(1), native.Ptr(&region))
}

func (r *recorder) mark(m gpu.Mark) {
	in := r.device.instance
	labelled := m.Label != "" && in.labels
	if labelled && m.Begins {
		label := &vk.DebugUtilsLabelEXT{SType: vk.STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT, PLabelName: native.CString(m.Label)}
		r.emit(in.CmdBeginDebugUtilsLabelEXT, native.Ptr(label))
	}
	r.calls.Stamp()
	if r.queries != vk.Null {
		r.emit(r.device.vk.CmdWriteTimestamp, word(vk.PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT), handle(r.queries), native.Word(r.marks))
	}
	r.marks++
	if labelled && !m.Begins {
		r.emit(in.CmdEndDebugUtilsLabelEXT)
	}
}
