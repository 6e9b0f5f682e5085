package builtin

import (
	"vkperf/gpu"
	"vkperf/kernels"
	"vkperf/shaders"
)

const sortGroupSize = 256 // of most of the sort's kernels

// A gpuSort plans a sort of one count on one device.
type gpuSort interface {
	algorithm() string
	// paddedInput and padded count the keys that the input and the output hold.
	paddedInput() uint64
	padded() uint64
	// scratch declares the buffers that follow the input and the output.
	scratch() []kernels.Buffer
	steps(p *planner, buffers []gpu.Buffer) []gpu.Step
}

// newGPUSort chooses the algorithm. Ranking does more work than merging, and merging more
// than radix passes, each in fewer dispatches. That pays for as long as the device has cores to spare.
func newGPUSort(device *gpu.Info, count uint64, keyWords int, slab bool) (gpuSort, error) {
	if device.MaxGroupSize < sortGroupSize || device.SharedBytes < 16<<10 {
		return nil, gpu.Unsupported("the sort needs workgroups of %d invocations and 16 KiB of shared memory", sortGroupSize)
	}
	job := sortJob{device: device, programs: shaders.SortOf(keyWords), count: count, keyWords: uint32(keyWords), slab: slab, tileKeys: slabKeys}
	rankUpTo, mergeUpTo := uint64(0), uint64(1<<14)
	if device.Type == gpu.Discrete {
		rankUpTo, mergeUpTo = 1<<13, 1<<17
		if device.API == gpu.OpenCL { // which is slow to enqueue the many kernels of a 64-bit radix sort
			mergeUpTo *= uint64(keyWords)
		}
	}
	switch {
	case count <= rankUpTo:
		return rankSort{job}, nil
	case count <= mergeUpTo:
		return newMergeSort(job), nil
	}
	return newRadixSort(job), nil
}

// A sortJob is what every algorithm knows of its task.
type sortJob struct {
	device   *gpu.Info
	programs shaders.Sort
	count    uint64
	keyWords uint32
	slab     bool
	tileKeys uint64 // the output is padded to whole tiles
}

func (s sortJob) tiles() uint64  { return kernels.CeilDiv(s.count, s.tileKeys) }
func (s sortJob) padded() uint64 { return s.tiles() * s.tileKeys }

// paddedInput lets the keys be read in whole vectors.
func (s sortJob) paddedInput() uint64 {
	each := uint64(4 / s.keyWords)
	return kernels.CeilDiv(s.count, each) * each
}

func (s sortJob) spare() kernels.Buffer { return scratchWords("spare", s.padded()*uint64(s.keyWords)) }

func scratchWords(name string, words uint64) kernels.Buffer {
	return kernels.Buffer{Name: name, Role: kernels.Scratch, Bytes: 4 * words}
}

// A sortPass moves count keys from src to dst.
type sortPass struct {
	src, dst    gpu.Buffer
	count, slab uint32
}

// passes sends the keys from the input to and fro between the output and the spare buffer,
// so that they end in the output. Those are the first three buffers. One pass needs no spare.
func (s sortJob) passes(count int, buffers []gpu.Buffer) []sortPass {
	passes := make([]sortPass, count)
	src, keys := buffers[0], s.count
	for i := range passes {
		passes[i] = sortPass{src: src, dst: buffers[1+(count-1-i)%2], count: uint32(keys)}
		src, keys = passes[i].dst, s.padded()
	}
	if s.slab {
		passes[count-1].slab = 1
	}
	return passes
}

func section(name string, steps ...gpu.Step) gpu.Step { return gpu.Section{Name: name, Steps: steps} }
