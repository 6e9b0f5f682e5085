package vulkan

import (
	"cmp"
	"slices"

	"vkperf/gpu"
	"vkperf/gpu/native"
	"vkperf/gpu/vulkan/vk"
)

// A recorder turns steps into the calls that fill command buffers. The calls
// are made afterwards, all together, so that recording time is the driver's alone.
type recorder struct {
	*commands
	calls        native.Sequence
	err          error // the first
	unclipped    bool
	clamped      bool
	guardsTexels bool
	between      scope // what a Barrier orders
	marks        int

	ring   []*buffer // staging slots
	staged uint64    // the bytes that the newest submission has taken of its slot

	open      *batch // being recorded; nil until a command needs one
	joined    *batch // the end of an Overlap, which the next batch waits for
	bound     boundState
	labels    int  // that the open batch has begun and not ended
	hostReads bool // the open batch writes what the host will read
}

// A scope is the stages and the kinds of access on one side of a barrier.
type scope struct{ stages, reads, writes uint32 }

var (
	shaderScope   = scope{vk.PIPELINE_STAGE_COMPUTE_SHADER_BIT, vk.ACCESS_SHADER_READ_BIT | vk.ACCESS_UNIFORM_READ_BIT, vk.ACCESS_SHADER_WRITE_BIT}
	transferScope = scope{vk.PIPELINE_STAGE_TRANSFER_BIT, vk.ACCESS_TRANSFER_READ_BIT, vk.ACCESS_TRANSFER_WRITE_BIT}
	deviceScope   = scope{shaderScope.stages | transferScope.stages, shaderScope.reads | transferScope.reads, shaderScope.writes | transferScope.writes}
	hostScope     = scope{stages: vk.PIPELINE_STAGE_HOST_BIT, reads: vk.ACCESS_HOST_READ_BIT}
)

func (d *device) Record(plan gpu.Plan) (gpu.Commands, error) {
	return d.build(plan, func(r *recorder) { r.steps(plan.Steps) })
}

// build makes command buffers of what fill records, to be run as plan says.
func (d *device) build(plan gpu.Plan, fill func(*recorder)) (_ *commands, err error) {
	c := &commands{device: d, submissions: []*submission{{}}}
	defer c.CloseIf(&err)
	r := &recorder{commands: c, unclipped: plan.Unclipped, clamped: plan.Clamped, guardsTexels: plan.GuardsTexels, between: shaderScope}
	for step := range plan.AllSteps() {
		switch step.(type) {
		case gpu.Fill, gpu.Copy:
			r.between = deviceScope
		}
	}
	if marks := plan.Marks(); marks > 0 && d.timer.validBits > 0 {
		if err := c.prepareQueries(marks); err != nil {
			return nil, err
		}
		if !d.features.has["hostQueryReset"] {
			r.emit(d.vk.CmdResetQueryPool, handle(c.queries), word(0), native.Word(marks))
		}
	}
	fill(r)
	if plan.FollowsOthers() { // the next such plan's Barrier sees only the main queue
		r.ensureBatch()
	}
	r.endSubmission()
	if r.err != nil {
		return nil, r.err
	}
	if err := c.prepareSubmissions(plan.Wait); err != nil {
		return nil, err
	}
	if err := r.calls.Run(); outOfMemory(err) {
		return nil, gpu.Unsupported("the driver has no memory to record the plan: %v", err)
	} else if err != nil {
		return nil, err
	}
	c.hostNs = r.calls.StampsNs
	return c, takeFindings()
}

func (r *recorder) fail(err error) { r.err = cmp.Or(r.err, err) }

func (r *recorder) submission() *submission { return r.submissions[len(r.submissions)-1] }

func (r *recorder) endSubmission() {
	if len(r.submission().batches) == 0 {
		r.ensureBatch()
	}
	r.endBatch()
}

// beginBatch opens a command buffer that waits for the batch after, unless that is nil.
func (r *recorder) beginBatch(on *queue, after *batch) {
	d, b := r.device, &batch{queue: on}
	r.fail(d.vk.AllocateCommandBuffers(d.handle, &vk.CommandBufferAllocateInfo{
		SType: vk.STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, CommandPool: on.pool, CommandBufferCount: 1,
	}, &b.buffer))
	r.AddFunc(func() { d.vk.FreeCommandBuffers(d.handle, on.pool, 1, &b.buffer) })
	if after != nil {
		semaphore, err := create(d, &r.Cleanup, d.vk.CreateSemaphore, d.vk.DestroySemaphore, &vk.SemaphoreCreateInfo{SType: vk.STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO})
		r.fail(err)
		after.signal, b.wait = semaphore, semaphore
	}
	s := r.submission()
	s.batches = append(s.batches, b)
	r.open, r.bound = b, boundState{}
	r.emit(d.vk.BeginCommandBuffer, native.Ptr(&vk.CommandBufferBeginInfo{SType: vk.STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO}))
}

func (r *recorder) ensureBatch() {
	if r.open == nil {
		r.beginBatch(r.device.queue, r.joined)
		r.joined = nil
	}
}

// endBatch closes the open batch and returns it, or nil.
func (r *recorder) endBatch() *batch {
	b := r.open
	if b == nil {
		return nil
	}
	if r.hostReads {
		r.barrier(b.queue.scope, hostScope)
	}
	for r.labels > 0 { // Mesa 22 crashes on a label that ends in another command buffer
		r.endLabel()
	}
	r.emit(r.device.vk.EndCommandBuffer)
	r.open, r.hostReads = nil, false
	return b
}

var word = native.Word[uint64]

func handle(h vk.Handle) native.Arg { return native.Word(h) }

func (r *recorder) emit(f native.Func, args ...native.Arg) {
	r.ensureBatch()
	r.calls.Add(f.With(append([]native.Arg{handle(r.open.buffer)}, args...)...))
}

func (r *recorder) barrier(before, after scope) {
	r.emit(r.device.vk.CmdPipelineBarrier, native.Word(before.stages), native.Word(after.stages), word(0), word(1),
		native.Ptr(&vk.MemoryBarrier{
			SType: vk.STRUCTURE_TYPE_MEMORY_BARRIER, SrcAccessMask: before.writes, DstAccessMask: after.reads | after.writes,
		}), word(0), word(0), word(0), word(0))
}

// touch notes that the open batch uses a region. Where that is the host's memory,
// the device must see what the host wrote, and the host what the device did.
func (r *recorder) touch(part region, written bool) {
	if !part.buffer.onHost() {
		return
	}
	r.hostReads = r.hostReads || written
	if part.buffer.allocation.flags&coherent != 0 {
		return
	}
	if part.buffer.image != nil { // its texels lie anywhere in its memory
		part.offset, part.size = 0, part.buffer.allocation.bytes
	}
	s, lines := r.submission(), r.device.cacheRange(part.buffer.allocation, part.offset, part.size)
	if !slices.Contains(s.flushed, lines) {
		s.flushed = append(s.flushed, lines)
	}
	if written && !slices.Contains(s.invalidated, lines) {
		s.invalidated = append(s.invalidated, lines)
	}
}

func (r *recorder) steps(steps []gpu.Step) {
	for _, step := range steps {
		switch s := step.(type) {
		case gpu.Dispatch:
			r.dispatch(s)
		case gpu.Copy:
			r.copy(s)
		case gpu.Fill:
			dst := regionOf(s.Dst)
			r.emit(r.device.vk.CmdFillBuffer, handle(dst.buffer.handle), word(dst.offset), word(dst.size), native.Word(s.Value))
			r.touch(dst, true)
		case gpu.Barrier:
			r.barrier(r.between, r.between)
		case gpu.Overlap:
			r.overlap(s.Parts)
		case gpu.Mark:
			r.mark(s)
		}
	}
}

func (r *recorder) mark(m gpu.Mark) {
	in := r.device.instance
	labelled := m.Label != "" && in.labels
	if labelled && m.Begins {
		label := &vk.DebugUtilsLabelEXT{SType: vk.STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT, PLabelName: native.CString(m.Label)}
		r.emit(in.CmdBeginDebugUtilsLabelEXT, native.Ptr(label))
		r.labels++
	}
	r.ensureBatch()
	r.calls.Stamp()
	if r.queries != vk.Null {
		r.emit(r.device.vk.CmdWriteTimestamp, word(vk.PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT), handle(r.queries), native.Word(r.marks))
	}
	r.marks++
	if labelled && !m.Begins && r.labels > 0 {
		r.endLabel()
	}
}

func (r *recorder) endLabel() {
	r.emit(r.device.instance.CmdEndDebugUtilsLabelEXT)
	r.labels--
}
