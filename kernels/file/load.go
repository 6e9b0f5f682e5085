// Package file turns a user's TOML kernel file into a workload.
// docs/own-kernel.md is the contract with users.
package file

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"vkperf/gpu"
	"vkperf/kernels"
	"vkperf/kernels/file/source"
)

// A kernel is a kernel file with its sources read and built.
type kernel struct {
	*spec
	source.Folder
	sources         map[gpu.API][]*passSource // of each pass
	found           survey
	library         library
	referenceKernel *referenceKernel // nil unless a GPU kernel is the reference
	pictures        sync.Map         // of *media.Picture, by dataFile

	sizes    []extent // the default sweep
	frames   []extent // all that a case may have, where sizes are frames
	onlySize uint64   // of a file in which nothing depends on the size
}

// UsualName is that of the kernel file in a folder.
const UsualName = "kernel.toml"

// Load reads a kernel file or a pipeline file, or a folder's, and builds its shaders and C
// into buildDir. A later call with the same arguments, in any process, builds
// nothing and gives the same workload. Errors give the file, the line and a remedy.
// frames are sizes that will be asked for beside the file's own.
//
// Load never loads or runs the user's code: a Batch's Prepare and CPU do.
func Load(path, buildDir string, frames ...kernels.Frame) (*kernels.Workload, error) {
	path = kernelFileAt(path)
	if folder, root := pipelineAt(path, buildDir); root != nil {
		w, err := loadPipeline(folder, root, frames)
		return w, inFile(path, err)
	}
	k, err := load(path, buildDir, frames)
	if err == nil && k.referenceSpec != nil {
		k.referenceKernel, err = k.loadReference()
	}
	if err != nil {
		return nil, inFile(path, err)
	}
	return k.workload(), nil
}

// inFile puts a file's name before the line of a mistake in it.
func inFile(path string, err error) error {
	if m, ok := errors.AsType[*mistake](err); ok {
		return fmt.Errorf("%s:%d: %s", path, m.line, m.text)
	}
	return err
}

func kernelFileAt(path string) string {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return path
	}
	_, errKernel := os.Stat(filepath.Join(path, UsualName))
	if _, err := os.Stat(filepath.Join(path, usualPipelineName)); err == nil && errKernel != nil {
		return filepath.Join(path, usualPipelineName)
	}
	return filepath.Join(path, UsualName)
}

func load(path, buildDir string, frames []kernels.Frame) (*kernel, error) {
	k, err := open(path, buildDir)
	if err != nil {
		return nil, err
	}
	k.found, err = k.survey()
	if err != nil {
		return nil, err
	}
	if k.found.noCompiler == nil { // or else what seems unused may be Vulkan's
		if err := k.checkAllUsed(); err != nil {
			return nil, err
		}
	}
	for i := range k.buffers {
		k.buffers[i], err = k.completed(i)
		if err != nil {
			return nil, err
		}
	}
	k.sizes, err = k.sweep()
	if err != nil {
		return nil, err
	}
	if k.inFrames {
		k.frames, err = k.knownFrames(frames, k.sizes)
		if err != nil {
			return nil, err
		}
	}
	if _, err := k.newJob(kernels.Request{Size: k.sizes[0].n}); err != nil {
		return nil, err
	}
	return k, k.buildLibrary()
}

// readOnce returns a file's folder, and its text as the run first read it.
func readOnce(path, buildDir string) (source.Folder, []byte, error) {
	file, errFile := filepath.Abs(path)
	buildDir, errDir := filepath.Abs(buildDir)
	if err := errors.Join(errFile, errDir); err != nil {
		return source.Folder{}, nil, err
	}
	folder := source.Folder{KernelFile: file, BuildDir: buildDir}
	text, err := folder.Keep("kernel file", func() ([]byte, error) { return source.ReadText(path, maxFileBytes) })
	return folder, text, err
}

// open reads the kernel file and its GPU sources.
func open(path, buildDir string) (*kernel, error) {
	folder, text, err := readOnce(path, buildDir)
	if err != nil {
		return nil, err
	}
	k := &kernel{Folder: folder, sources: map[gpu.API][]*passSource{}}
	k.spec, err = parse(text)
	if err != nil {
		return nil, err
	}
	if err := k.findSpread(); err != nil {
		return nil, err
	}
	k.name = cmp.Or(k.name, nameOf(k.KernelFile))
	if !isName(k.name) {
		return nil, mistakeAt(1, `name is missing: add a line such as name = "idct"`)
	}
	// A kernel that always does the same work must not be credited with more.
	if !k.dependsOnSize() {
		if len(k.listed) != 1 {
			return nil, mistakeAt(k.sizesLine, "nothing depends on n, the batch's size: use n in bytes, grid or push, or give the one size that the kernel does as sizes = [N]")
		}
		k.onlySize = k.listed[0].n
		if !k.inFrames {
			k.granule = k.onlySize
		}
	}
	return k, k.openSources()
}

func (s *spec) dependsOnSize() bool {
	return uses(s.expressions, sizeVariable) || s.inFrames && (uses(s.expressions, widthVariable) || uses(s.expressions, heightVariable))
}

// onLine gives a line to an error that has none.
func onLine(line int, err error) error {
	if _, ok := errors.AsType[*mistake](err); ok {
		return err
	}
	return &mistake{line: line, text: err.Error(), cause: err}
}

// nameOf makes a workload's name of its file's, or for kernel.toml of its folder's.
func nameOf(kernelFile string) string {
	name := strings.TrimSuffix(filepath.Base(kernelFile), filepath.Ext(kernelFile))
	if base := filepath.Base(kernelFile); base == UsualName || base == usualPipelineName {
		name = filepath.Base(filepath.Dir(kernelFile))
	}
	return strings.Join(regexp.MustCompile(`[\pL\pN_][\pL\pM\pN_.+-]*`).FindAllString(name, -1), "-")
}

// completed returns a buffer with what the shaders and its files tell of it.
func (k *kernel) completed(index int) (buffer, error) {
	b, err := k.found.complete(k.buffers[index], index, k.byName)
	if err != nil {
		return b, cmp.Or(k.found.noCompiler, err)
	}
	if b.image != nil || k.inFrames {
		if err := b.fill.file.checkIsPixels(); err != nil {
			return b, err
		}
	}
	if b.fill.file.text != "" {
		b.fill.file, err = k.measure(b.fill.file, b)
		if err != nil && !b.fill.file.isPicture() {
			return b, mistakeAt(b.fill.file.line, `%v: fill takes "random", "zeros", "function()", numbers or a file`, err)
		}
		if err != nil {
			return b, onLine(b.fill.file.line, err)
		}
	}
	if b.expect.text != "" {
		b.expect, err = k.measure(b.expect, b)
		if err != nil {
			return b, onLine(b.expect.line, err)
		}
	}
	if b.fill.file.isPicture() && k.inFrames && b.image == nil && b.bytes.term == nil && b.count.term == nil {
		return b, mistakeAt(b.line, `%s is cut or repeated to each size, so %s needs a length: add a line such as bytes = "w * h"`, b.fill.file.text, b.name)
	}
	return b, nil
}
