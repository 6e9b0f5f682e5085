package file

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"vkperf/gpu"
	"vkperf/kernels"
	"vkperf/kernels/file/source"
)

// A pipeline is a pipeline file with its stages' kernel files loaded.
type pipeline struct {
	kernels.Pipeline
	name   string
	stages []*stage // parallels Stages
	joins  []join
	pipelineSizes
	answers map[answerKey][]byte
}

// A stage is a kernel file in a pipeline.
type stage struct {
	*kernel
	spec   stageSpec
	name   string
	chosen variables // the value of each param
}

func loadPipeline(folder source.Folder, root *value, frames []kernels.Frame) (*kernels.Workload, error) {
	spec, err := parsePipeline(root)
	if err != nil {
		return nil, err
	}
	p := &pipeline{name: cmp.Or(spec.name, nameOf(folder.KernelFile), "pipeline"), answers: map[answerKey][]byte{}}
	for _, listed := range spec.stages {
		s, err := loadStage(folder, listed)
		if err != nil {
			return nil, err
		}
		if s.name == string(kernels.OnCPU) || s.name == string(kernels.OnGPU) || slices.ContainsFunc(p.stages, func(other *stage) bool { return other.name == s.name }) {
			return nil, mistakeAt(listed.line, `the name %s is taken: give this stage a line such as name = "%[1]s-2"`, s.name)
		}
		p.stages = append(p.stages, s)
	}
	if err := p.join(spec); err != nil {
		return nil, err
	}
	if err := p.findSizes(frames); err != nil {
		return nil, err
	}
	for _, s := range p.stages {
		if s.referenceSpec == nil {
			continue
		}
		s.referenceKernel, err = s.loadReference()
		if err != nil {
			return nil, s.blame(inFile(s.spec.file.text, err))
		}
	}
	return p.workload(), nil
}

func loadStage(folder source.Folder, spec stageSpec) (*stage, error) {
	path := kernelFileAt(folder.Path(spec.file.text))
	if _, nested := pipelineAt(path, folder.BuildDir); nested != nil {
		return nil, mistakeAt(spec.file.line, "%s is a pipeline, and a stage is a kernel file: list its stages here", spec.file.text)
	}
	k, err := load(path, folder.BuildDir, nil)
	if err != nil {
		shown, _ := filepath.Rel(folder.Dir(), path)
		return nil, mistakeAt(spec.file.line, "%v", inFile(cmp.Or(shown, path), err))
	}
	s := &stage{kernel: k, spec: spec, name: cmp.Or(spec.name, strings.ReplaceAll(k.name, ".", "-")), chosen: defaults(k.params)}
	for _, e := range spec.params {
		if _, known := s.chosen[e.key]; !known {
			return nil, mistakeAt(e.line, "%s has no param called %s", spec.file.text, e.key)
		}
		s.chosen[e.key] = e.text
	}
	switch {
	case !k.space().Allows(s.chosen):
		return nil, mistakeAt(spec.line, "the constraints of %s rule out these params", spec.file.text)
	case spec.on == kernels.OnCPU && k.baseline() == "":
		return nil, mistakeAt(spec.line, "%s cannot run on the CPU: %s has no baseline and no reference under [cpu]", s.name, spec.file.text)
	case spec.on == kernels.OnGPU && len(k.sources) == 0:
		return nil, mistakeAt(spec.line, "%s cannot run on the GPU: %s has no source for one", s.name, spec.file.text)
	case !slices.ContainsFunc(k.buffers, buffer.checked):
		return nil, mistakeAt(spec.line, `%s gives nothing: a stage needs a buffer whose role is "out" or "inplace"`, s.name)
	}
	return s, nil
}

// blame puts an error of a stage's kernel file on the stage's line.
func (s *stage) blame(err error) error { return mistakeAt(s.spec.line, "stage %s: %v", s.name, err) }

// join puts the stages in order, and finds the flows between them.
func (p *pipeline) join(spec pipelineSpec) (err error) {
	p.joins, err = findJoins(p.stages)
	if err != nil {
		return err
	}
	p.stages, err = inOrder(p.stages, p.joins)
	if err != nil {
		return err
	}
	for _, j := range p.joins {
		if err := j.checkFormat(); err != nil {
			return err
		}
		j.to.forgetOwnData()
	}
	if err := checkJoined(p.stages, p.joins); err != nil {
		return err
	}
	p.Flows, err = flowsOf(spec, p.stages, p.joins)
	return err
}

// forgetOwnData drops the files that hold only for the input that a kernel has by itself.
func (p port) forgetOwnData() {
	for i := range p.buffers {
		p.buffers[i].expect = dataFile{}
	}
	if b := &p.buffers[p.index]; b.fill.file.text != "" && (b.image != nil || b.bytes.term != nil || b.count.term != nil) {
		b.fill = fill{random: true}
	}
}

func (p *pipeline) workload() *kernels.Workload {
	w := p.sized(p.name)
	w.Summary, w.Pipeline, w.Batch = fmt.Sprintf("a pipeline of %d stages", len(p.stages)), &p.Pipeline, p.batch
	for i, s := range p.stages {
		own, alone := p.sized(p.name+"/"+s.name), s.workload()
		own.Unit, own.Baseline, own.Reference, own.Hash = alone.Unit, alone.Baseline, alone.Reference, alone.Hash
		own.Batch = func(request kernels.Request) (*kernels.Batch, error) { return p.stageBatch(s, request) }
		onReference := *own
		onReference.Batch = func(request kernels.Request) (*kernels.Batch, error) { return p.onReference(i, request) }
		p.Stages = append(p.Stages, kernels.Stage{
			Name: s.name, Workload: own, OnReference: &onReference,
			OnCPU: own.Baseline != nil && s.spec.on != kernels.OnGPU, OnGPU: len(s.sources) > 0 && s.spec.on != kernels.OnCPU,
		})
	}
	w.Hash = func(api gpu.API) string {
		var parts []string
		for _, s := range p.stages {
			parts = append(parts, s.hash(api), fmt.Sprint(s.chosen))
		}
		return kernels.HashCode(parts...)
	}
	return w
}

// batch declares the flows, once it has found that the joins hold at a size.
func (p *pipeline) batch(request kernels.Request) (*kernels.Batch, error) {
	size, err := p.extentOf(request.Size)
	if err != nil {
		return nil, err
	}
	jobs, err := p.jobsAt(size)
	if m, ok := errors.AsType[*mistake](err); ok {
		return nil, fmt.Errorf("pipeline %s, %w", p.name, m)
	}
	if err != nil {
		return nil, err
	}
	batch := &kernels.Batch{}
	for _, f := range p.Flows {
		batch.Buffers = append(batch.Buffers, kernels.Buffer{Name: f.Name, Role: kernels.Scratch, Bytes: jobs[f.From.Stage].padded(f.From.Buffer)})
	}
	for _, j := range jobs {
		batch.HostBytes += j.hostBytes()
	}
	return batch, nil
}

// stageBatch gives a stage's batch for a size of the pipeline.
func (p *pipeline) stageBatch(s *stage, request kernels.Request) (*kernels.Batch, error) {
	whole, err := p.extentOf(request.Size)
	if err != nil {
		return nil, err
	}
	size, err := p.extentFor(s, whole)
	if err != nil {
		return nil, err
	}
	request.Size, request.Params = size.n, s.chosen
	return s.batch(request)
}

type answerKey struct {
	flow       int
	size, seed uint64
	varied     bool
}

// onReference gives a stage's batch with the inputs that the references before it make.
// Where one of those has no right answer, or a small size does not join, the stage keeps its own.
func (p *pipeline) onReference(index int, request kernels.Request) (*kernels.Batch, error) {
	upstream := request
	upstream.Device = nil
	whole, errJoins := p.batch(request)
	request.Input = func(buffer int) ([]byte, error) {
		port := kernels.Port{Stage: index, Buffer: buffer}
		if flow := p.Feeding(port); flow >= 0 && errJoins == nil && p.Flows[flow].From != port {
			return p.answer(flow, upstream)
		}
		return nil, nil
	}
	batch, err := p.stageBatch(p.stages[index], request)
	if err == nil && errJoins == nil {
		batch.HostBytes += whole.HostBytes
	}
	return batch, err
}

// answer works out a flow's right contents, once in a process. It is nil where its stage has no reference.
func (p *pipeline) answer(flow int, request kernels.Request) ([]byte, error) {
	f, key := p.Flows[flow], answerKey{flow, request.Size, request.Seed, request.Varied}
	if data, known := p.answers[key]; known {
		return data, nil
	}
	batch, err := p.onReference(f.From.Stage, request)
	if err != nil {
		return nil, err
	}
	if err := batch.Prepare(); err != nil {
		return nil, err
	}
	declared := batch.Buffers[f.From.Buffer]
	write := declared.Expect
	if f.Start != "" {
		write = declared.Fill
	}
	var data []byte
	if write != nil {
		data = make([]byte, declared.Bytes)
		write(0, data)
	}
	if err := batch.Fault(); err != nil {
		return nil, fmt.Errorf("stage %s: %w", p.stages[f.From.Stage].name, err)
	}
	p.answers[key] = data
	return data, nil
}
