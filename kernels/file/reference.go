package file

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/pelletier/go-toml/v2/unstable"

	"vkperf/gpu"
	"vkperf/kernels"
)

// A referenceSpec names a GPU kernel that gives the right answer: this file's on one API, or another file's.
type referenceSpec struct {
	line int
	file string  // empty for this one
	api  gpu.API // empty for the first that the file has
}

func (r *reader) reference(v *value) *referenceSpec {
	switch {
	case v == nil:
		return nil
	case v.kind == unstable.Table:
		r.table(v, "file", "api")
		return &referenceSpec{v.line, r.word(r.need(v, "file", `"plain.toml"`)).text, gpu.API(r.choice(v.get("api"), "vulkan", "opencl", "cuda", "hip"))}
	case slices.Contains(apis, gpu.API(r.word(v).text)):
		return &referenceSpec{line: v.line, api: gpu.API(v.text)}
	case isIdentifier(v.text):
		r.fail(v, "at the top of the file, reference is an API or another kernel file: for the C function %s, move the line under [cpu]", v.text)
	}
	return &referenceSpec{line: v.line, file: v.text}
}

// A referenceKernel is a loaded referenceSpec.
type referenceKernel struct {
	*kernel
	api gpu.API
}

// String is what the verdict calls it.
func (r referenceKernel) String() string {
	return string(r.api) + " " + filepath.Base(r.passes[0].sources[r.api].text)
}

func (k *kernel) loadReference() (*referenceKernel, error) {
	wanted := k.referenceSpec
	reference := &referenceKernel{k, wanted.api}
	if wanted.file != "" {
		var frames []kernels.Frame
		for _, size := range k.frames {
			frames = append(frames, size.frame)
		}
		other, err := load(kernelFileAt(k.Path(wanted.file)), k.BuildDir, frames)
		switch {
		case err != nil:
			return nil, mistakeAt(wanted.line, "the reference %s: %v", wanted.file, err)
		case other.KernelFile == k.KernelFile:
			return nil, mistakeAt(wanted.line, `a file cannot be its own reference: name one of its APIs, as in reference = "opencl"`)
		}
		reference.kernel = other
	}
	for _, api := range apis {
		if reference.sources[api] != nil {
			reference.api = cmp.Or(reference.api, api)
		}
	}
	if reference.sources[reference.api] == nil {
		return nil, mistakeAt(wanted.line, "the reference has no source for %s", reference.api)
	}
	for _, b := range k.buffers {
		if i := indexOf(reference.buffers, b.name); b.role != kernels.Scratch && (i < 0 || reference.buffers[i].role != b.role) {
			return nil, mistakeAt(wanted.line, "the reference %s has no %s with the same role: the two files' buffers are joined by their names", wanted.file, b.name)
		}
	}
	return reference, nil
}

// hasReference is false for the very kernel that is the reference, which would agree with itself whatever it did.
func (j *job) hasReference() bool {
	if r := j.referenceKernel; r != nil {
		return r.kernel != j.kernel || j.Device == nil || j.Device.API != r.api
	}
	return j.cpu.reference.text != ""
}

// runReferenceKernel does what a C reference would do to buffers.
func (j *job) runReferenceKernel(buffers [][]byte) error {
	reference := j.referenceKernel
	w := reference.workload()
	w.Batch = func(request kernels.Request) (*kernels.Batch, error) {
		batch, err := reference.batch(request)
		if err != nil || request.Size != j.Size { // a smaller size on the way keeps its own inputs
			return batch, err
		}
		return batch, j.lendInputs(batch, buffers)
	}
	outputs, err := j.RunKernel(reference.api, w, kernels.Request{Variant: kernels.Resident, Size: j.Size, Params: j.paramValues(), Seed: j.Seed}, j.marker)
	if err != nil { // as text, since a reason to skip the reference is none to skip this case in silence
		return fmt.Errorf("the reference, %s: %s", reference, err.Error())
	}
	for i, b := range j.buffers {
		if b.checked() {
			copy(buffers[i], outputs[indexOf(reference.buffers, b.name)])
		}
	}
	return nil
}

func (j *job) lendInputs(batch *kernels.Batch, buffers [][]byte) error {
	for i, b := range j.buffers {
		if b.role == kernels.Scratch {
			continue
		}
		theirs := &batch.Buffers[indexOf(j.referenceKernel.buffers, b.name)]
		if bytes := theirs.Bytes - theirs.Padding; bytes != j.bytes[i] {
			return fmt.Errorf("its %s has %d bytes at %s, and this file's has %d", b.name, bytes, j.extent, j.bytes[i])
		}
		if theirs.IsInput() {
			theirs.Fill = func(offset uint64, data []byte) { copy(data, buffers[i][offset:]) }
		}
	}
	return nil
}
