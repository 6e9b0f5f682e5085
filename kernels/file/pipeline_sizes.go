package file

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"

	"vkperf/gpu"
	"vkperf/kernels"
)

// pipelineSizes are the sizes of a whole pipeline, from which those of its stages follow.
type pipelineSizes struct {
	frames        []extent // ascending; nil unless its sizes are frames, as they are if any stage's are
	usual         extent   // the one that is measured by default
	granule       uint64   // of n, or of both sides of a frame
	unitsPerFrame uint64
	unit          string
}

// findSizes tries the joins at the usual size and at those asked for. Other frames are kept where they work, as steps on the way up.
func (p *pipeline) findSizes(asked []kernels.Frame) error {
	inFrames := slices.ContainsFunc(p.stages, func(s *stage) bool { return s.inFrames })
	followers := slices.DeleteFunc(slices.Clone(p.stages), func(s *stage) bool { return s.spec.size != nil || s.inFrames != inFrames })
	lead := slices.Concat(followers, p.stages)[0]
	p.pipelineSizes = pipelineSizes{granule: 1, unit: cmp.Or(lead.unit, "unit"), unitsPerFrame: lead.unitsPerFrame}
	largest := uint64(sweepUnits)
	for _, s := range followers {
		if inFrames || s.unitsPerFrame == 0 || s.unitsPerFrame == lead.unitsPerFrame {
			common := new(big.Int).GCD(nil, nil, new(big.Int).SetUint64(p.granule), new(big.Int).SetUint64(s.granule))
			p.granule = min(p.granule/common.Uint64()*s.granule, maxSize)
			largest = min(largest, s.sizes[len(s.sizes)-1].n)
		}
	}
	if !inFrames {
		p.usual = extent{n: p.granule * kernels.CeilDiv(cmp.Or(p.unitsPerFrame, largest), p.granule)}
		_, err := p.jobsAt(p.usual)
		return err
	}

	usual := kernels.FullHD
	for _, s := range followers {
		if s.onlySize != 0 {
			usual = s.listed[0].frame
		}
	}
	p.usual = extentOf(usual.RoundUp(p.granule))
	p.unit, p.unitsPerFrame = "pixel", extentOf(kernels.FullHD.RoundUp(p.granule)).n
	for _, s := range p.stages {
		s.frames = nil // they follow from the pipeline's
	}
	needed := asked
	if needed == nil {
		needed = []kernels.Frame{usual}
	}
	for i, frame := range slices.Concat(needed, []kernels.Frame{usual}, usualFrames) {
		size := extentOf(frame.RoundUp(p.granule))
		_, err := p.jobsAt(size)
		switch same := slices.IndexFunc(p.frames, func(e extent) bool { return e.n == size.n }); {
		case i < len(needed) && same >= 0 && p.frames[same] != size:
			return fmt.Errorf(samePixels, p.frames[same], size)
		case i < len(needed) && err != nil:
			return err
		case err == nil && same < 0:
			p.frames = append(p.frames, size)
		}
	}
	slices.SortFunc(p.frames, bySize)
	return nil
}

// sized returns a workload that has the pipeline's sizes.
func (z pipelineSizes) sized(name string) *kernels.Workload {
	w := &kernels.Workload{Name: name, Unit: z.unit, UnitsPerFrame: z.unitsPerFrame, Sizes: []uint64{z.usual.n}, Essential: z.usual.n, Granule: z.granule, FromFile: true}
	for _, size := range z.frames {
		w.Frames, w.Granule, w.FrameGranule = append(w.Frames, size.frame), 1, z.granule
	}
	return w
}

func (z pipelineSizes) extentOf(n uint64) (extent, error) {
	if z.frames == nil {
		return extent{n: n}, nil
	}
	if i := slices.IndexFunc(z.frames, func(frame extent) bool { return frame.n == n }); i >= 0 {
		return z.frames[i], nil
	}
	return extent{}, gpu.Unsupported("the pipeline's sizes are frames: give one such as 1920x1080")
}

// extentFor gives a stage's size: what its size key says, or its share of the frame, or else the pipeline's. It is rounded up to the stage's granule.
func (z pipelineSizes) extentFor(s *stage, whole extent) (extent, error) {
	v := evaluator{variables: whole.with(nil)}
	var sides []uint64
	for _, e := range s.spec.size {
		x := v.exact(e)
		n, _ := floor(new(big.Rat).Neg(x)).Float64()
		if -n < 1 || -n > maxSize {
			v.fail(v.mistake(e, "is %s, and must be from 1 to 2^40", x.RatString()))
		}
		sides = append(sides, uint64(-n))
	}
	switch {
	case v.err != nil:
		return extent{}, v.err
	case s.inFrames && sides == nil:
		return s.padded(whole.frame), nil
	case s.inFrames && len(sides) == 2:
		return s.padded(kernels.Frame{Width: sides[0], Height: sides[1]}), nil
	case s.inFrames:
		return extent{}, mistakeAt(s.spec.size[0].line, `the sizes of %s are frames: give a width and a height, as in size = ["w / 2", "h / 2"]`, s.name)
	case len(sides) == 2:
		return extent{}, mistakeAt(s.spec.size[0].line, `the sizes of %s count units: give one number, as in size = "n / 4"`, s.name)
	}
	n := whole.n
	switch {
	case sides != nil:
		n = sides[0]
	case s.onlySize != 0:
		n = s.onlySize
	case s.unitsPerFrame > 0 && z.unitsPerFrame > 0:
		n = uint64(math.Ceil(float64(n) * float64(s.unitsPerFrame) / float64(z.unitsPerFrame)))
	}
	return extent{n: s.granule * kernels.CeilDiv(n, s.granule)}, nil
}

// jobsAt gives each stage's job on the CPU. It refuses a join whose two sides differ in size.
func (p *pipeline) jobsAt(whole extent) ([]*job, error) {
	var jobs []*job
	for _, s := range p.stages {
		size, err := p.extentFor(s, whole)
		if err != nil {
			return nil, err
		}
		if s.inFrames && !slices.Contains(s.frames, size) {
			s.frames = append(s.frames, size)
		}
		j, err := s.newJob(kernels.Request{Size: size.n, Params: s.chosen})
		if _, over := errors.AsType[tooLarge](err); over && whole != p.usual {
			return nil, s.ofCase(err)
		}
		if err != nil {
			return nil, s.blame(inFile(s.spec.file.text, err))
		}
		jobs = append(jobs, j)
	}
	sizeOf := func(of port) string {
		j := jobs[slices.Index(p.stages, of.stage)]
		if of.buffer().image != nil {
			texels := j.texels[of.index]
			return strings.TrimSuffix(fmt.Sprintf("%dx%dx%d", texels[0], texels[1], texels[2]), "x1") + " texels"
		}
		return fmt.Sprint(j.bytes[of.index], " bytes")
	}
	for _, j := range p.joins {
		if from, to := sizeOf(j.from), sizeOf(j.to); from != to {
			return nil, mistakeAt(j.line, "at %s, %s has %s, and %s has %s: only buffers of one size can be joined; the key size gives a stage a size of its own", whole, j.from, from, j.to, to)
		}
	}
	return jobs, nil
}
