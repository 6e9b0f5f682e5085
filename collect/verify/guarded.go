package verify

import (
	"errors"
	"math"
	"slices"
	"time"

	"vkperf/collect/host"
	"vkperf/gpu"
	"vkperf/kernels"
)

// An Execution is a batch that is ready to run. Run returns how long that took.
type Execution struct {
	Run   func() (time.Duration, error)
	Close func() error
}

// A Subject is a kernel or a baseline, at one size.
type Subject struct {
	Workload *kernels.Workload
	Request  kernels.Request
	Device   gpu.Device // nil for the baseline
	Far      bool       // the guards reach megabytes past each buffer, and have a tail for gpu.Plan.Clamped
	Shared   bool       // several cores share the baseline's batch
	// Ready readies a batch to run on buffers, which parallel the batch's.
	Ready func(batch *kernels.Batch, buffers []gpu.Buffer) (Execution, error)
	// ReadyGuardingTexels is Ready with gpu.Plan.GuardsTexels. It is nil where that does not apply.
	ReadyGuardingTexels func(batch *kernels.Batch, buffers []gpu.Buffer) (Execution, error)
}

// Guarded is a subject whose buffers lie between guards, where a stray access does no harm.
type Guarded struct {
	subject Subject
	buffers []gpu.Buffer
	near    []*guard // change with every execution
	far     []*guard // are too large for that
	memory  gpu.Cleanup

	request   kernels.Request // whose input the buffers hold
	batch     *kernels.Batch
	execution Execution
}

// NewGuarded allocates a subject's buffers, fills them, and readies it to run.
func NewGuarded(s Subject) (_ *Guarded, err error) {
	g := &Guarded{subject: s}
	defer g.memory.CloseIf(&err)
	batch, err := s.Workload.Batch(s.Request)
	if err != nil {
		return nil, err
	}
	for i, declared := range batch.Buffers {
		if err := g.allocate(i, declared); err != nil {
			return nil, err
		}
	}
	if err := g.load(s.Request); err != nil {
		return nil, err
	}
	g.memory.Add(g.unload)
	return g, g.fill(kernels.Scratch)
}

// Close frees the buffers.
func (g *Guarded) Close() error { return g.memory.Close() }

// Run restores what the last execution overwrote of the input, marks the outputs, and executes once.
func (g *Guarded) Run() (time.Duration, error) {
	if err := g.fill(kernels.InPlace, kernels.Out); err != nil {
		return 0, err
	}
	return g.execution.Run()
}

// allocate gives a buffer as much of its guards as the device's largest buffer leaves room for.
func (g *Guarded) allocate(index int, declared kernels.Buffer) error {
	device := g.subject.Device
	if device != nil && declared.Image != nil {
		image, err := gpu.NewImage(device, *declared.Image, gpu.OnDevice)
		if err == nil {
			g.memory.Add(image.Close)
			g.buffers = append(g.buffers, image)
		}
		return err
	}
	onHost := device == nil || declared.Memory == gpu.Pageable
	room := uint64(math.MaxUint64)
	if !onHost {
		limit := g.subject.Request.Device.MaxBufferBytes
		room = limit - min(declared.Bytes, limit)
	}
	near, beyond := min(guardBytes, room/2/gpu.WindowAlign*gpu.WindowAlign), uint64(0)
	if g.subject.Far && room >= 2*guardBytes+farBytes+tailBytes {
		beyond = farBytes + tailBytes
	}
	front := near
	if declared.Texels {
		front = 0
	}
	whole, err := g.newBuffer(front+declared.Bytes+near+beyond, declared.Memory, onHost)
	if err != nil {
		return err
	}
	g.buffers = append(g.buffers, gpu.Window(whole, front, declared.Bytes))
	end := front + declared.Bytes
	guardAt := func(offset, size uint64, s side) *guard {
		return &guard{memory: gpu.Window(whole, offset, size), buffer: index, side: s, gap: max(offset, end) - end + declared.Padding}
	}
	if near > 0 {
		g.near = append(g.near, guardAt(end, near, pastEnd))
	}
	if front > 0 {
		g.near = append(g.near, guardAt(0, front, beforeStart))
	}
	if beyond > 0 {
		g.far = append(g.far, guardAt(end+near, farBytes, pastEnd))
		g.near = append(g.near, guardAt(end+near+farBytes, tailBytes, atTail))
	}
	return nil
}

func (g *Guarded) newBuffer(bytes uint64, memory gpu.Memory, onHost bool) (gpu.Buffer, error) {
	if onHost {
		return gpu.NewHostBuffer(bytes), nil
	}
	buffer, err := g.subject.Device.NewBuffer(bytes, memory)
	if err == nil {
		g.memory.Add(buffer.Close)
	}
	return buffer, err
}

// load puts a request's input in the buffers. Scratch buffers stay as they are.
func (g *Guarded) load(request kernels.Request) error {
	if err := g.unload(); err != nil {
		return err
	}
	batch, err := g.subject.Workload.Batch(request)
	if err != nil {
		return err
	}
	g.request, g.batch = request, batch
	if batch.Prepare != nil {
		if err := batch.Prepare(); err != nil {
			return err
		}
	}
	if err := g.fill(kernels.In, kernels.InPlace); err != nil {
		return err
	}
	g.execution, err = g.subject.Ready(batch, g.buffers)
	return err
}

func (g *Guarded) unload() error {
	last := g.execution
	g.execution = Execution{}
	if last.Close == nil {
		return nil
	}
	return last.Close()
}

// fill gives the buffers of some roles what they hold before a first execution.
func (g *Guarded) fill(roles ...kernels.Role) error {
	var errs []error
	for _, i := range g.withRole(roles...) {
		errs = append(errs, host.Fill(g.buffers[i], initial(g.batch.Buffers[i])))
	}
	return errors.Join(errs...)
}

func initial(declared kernels.Buffer) kernels.Range {
	switch {
	case declared.Role == kernels.Out:
		return host.Constant(FirstMarker)
	case declared.Fill == nil:
		return host.Constant(0)
	}
	return declared.Fill
}

func (g *Guarded) withRole(roles ...kernels.Role) (indexes []int) {
	for i, declared := range g.batch.Buffers {
		if slices.Contains(roles, declared.Role) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// digests stand for the contents of the buffers that have some roles.
func (g *Guarded) digests(roles ...kernels.Role) (digests []Digest, err error) {
	for _, i := range g.withRole(roles...) {
		digest, err := digestOf("", g.batch.Buffers[i], g.buffers[i])
		if err != nil {
			return nil, err
		}
		digests = append(digests, digest)
	}
	return digests, nil
}

// runner is who executes the subject, in messages.
func (g *Guarded) runner() string { return runnerOf(g.subject.Request) }

func runnerOf(request kernels.Request) string {
	if request.Device == nil {
		return "the baseline"
	}
	return "the kernel"
}

func setGuards(guards []*guard, turn int) error {
	for _, guard := range guards {
		if err := guard.set(patternOf(guard.buffer, turn)); err != nil {
			return err
		}
	}
	return nil
}

func (g *Guarded) intact(guards []*guard) error {
	for _, guard := range guards {
		if err := guard.intact(g.batch.Buffers[guard.buffer], g.runner()); err != nil {
			return err
		}
	}
	return nil
}
