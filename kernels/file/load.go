// Package file turns a user's TOML kernel file into a workload.
// docs/own-kernel.md is the contract with users.
package file

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"vkperf/gpu"
	"vkperf/kernels"
)

// A kernel is a kernel file with its sources read and built.
type kernel struct {
	*spec
	folder
	sources  map[gpu.API][]*source // of each pass
	noVulkan error                 // why its source could not be built
	library  library
	onlySize uint64 // of a file in which nothing depends on the size
}

// usualName is that of the kernel file in a folder.
const usualName = "kernel.toml"

// Load reads a kernel file, or a folder's kernel.toml, and builds its GLSL and C
// into buildDir. A later call with the same arguments, in any process, builds
// nothing and gives the same workload. Errors give the file, the line and a remedy.
//
// Load never loads or runs the user's code: a Batch's Prepare and CPU do.
func Load(path, buildDir string) (*kernels.Workload, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, usualName)
	}
	workload, err := load(path, buildDir)
	if m, ok := errors.AsType[*mistake](err); ok {
		return nil, fmt.Errorf("%s:%d: %s", path, m.line, m.text)
	}
	return workload, err
}

func load(path, buildDir string) (*kernels.Workload, error) {
	k := &kernel{sources: map[gpu.API][]*source{}}
	var err error
	if k.kernelFile, err = filepath.Abs(path); err != nil {
		return nil, err
	}
	if k.buildDir, err = filepath.Abs(buildDir); err != nil {
		return nil, err
	}
	text, err := k.keep("kernel file", func() ([]byte, error) { return readText(path, maxFileBytes) })
	if err != nil {
		return nil, err
	}
	if k.spec, err = parse(text); err != nil {
		return nil, err
	}
	var sizes []uint64
	sweep := func() (err error) {
		sizes, err = k.sweep()
		return err
	}
	for _, step := range []func() error{k.chooseName, k.measureFiles, k.pinSize, sweep, k.loadSources, k.checkShaders, k.checkParams, k.buildLibrary} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return k.workload(sizes), nil
}

// onLine gives a line to an error that has none.
func onLine(line int, err error) error {
	if _, ok := errors.AsType[*mistake](err); ok {
		return err
	}
	return mistakeAt(line, "%v", err)
}

// chooseName falls back on the file's name, or for kernel.toml its folder's.
func (k *kernel) chooseName() error {
	name := strings.TrimSuffix(filepath.Base(k.kernelFile), filepath.Ext(k.kernelFile))
	if filepath.Base(k.kernelFile) == usualName {
		name = filepath.Base(k.dir())
	}
	words := regexp.MustCompile(`[\pL\pN_][\pL\pM\pN_.+-]*`).FindAllString(name, -1)
	if k.name = cmp.Or(k.name, strings.Join(words, "-")); !isName(k.name) {
		return mistakeAt(1, `name is missing: add a line such as name = "idct"`)
	}
	return nil
}

func (k *kernel) measureFiles() (err error) {
	for i := range k.buffers {
		b := &k.buffers[i]
		if b.fillFile.text != "" {
			if b.fillFile.length, err = k.length(b.fillFile.text); err != nil {
				return mistakeAt(b.fillFile.line, `%v: fill takes "random", "zeros", "function()" or a file`, err)
			}
		}
		if b.expect.text != "" {
			if b.expect.length, err = k.length(b.expect.text); err != nil {
				return onLine(b.expect.line, err)
			}
		}
	}
	return nil
}

// pinSize keeps a kernel that always does the same work from being credited with more.
func (k *kernel) pinSize() error {
	if uses(k.expressions(), sizeVariable) {
		return nil
	}
	if len(k.sizes) != 1 {
		return mistakeAt(k.sizesLine, "nothing depends on n, the batch's size: use n in bytes, grid or push, or give the one size that the kernel does as sizes = [N]")
	}
	k.onlySize, k.granule = k.sizes[0], k.sizes[0]
	return nil
}

func (k *kernel) loadSources() error {
	for _, api := range apis {
		for _, p := range k.passes {
			if p.sources[api].text == "" {
				continue
			}
			src, err := k.loadSource(api, p)
			if _, ok := errors.AsType[noCompiler](err); ok && len(p.sources) > 1 {
				k.noVulkan = err
			} else if err != nil {
				return err
			}
			k.sources[api] = append(k.sources[api], src)
		}
	}
	return nil
}

func (k *kernel) anySource(match func(*source) bool) bool {
	return slices.ContainsFunc(slices.Concat(slices.Collect(maps.Values(k.sources))...), match)
}

// checkParams refuses a param that changes nothing, whose best value would be noise.
func (k *kernel) checkParams() error {
	for _, p := range k.params {
		specialised := p.specialised && k.sources[gpu.Vulkan] != nil
		if !specialised && !uses(k.expressions(), p.text) && !k.anySource(func(src *source) bool { return src.mentions(p.text) }) {
			return mistakeAt(p.line, "no source and no expression uses %s: remove it, or for prebuilt SPIR-V write %[1]s = { values = [...], constant_id = N }", p.text)
		}
	}
	return nil
}

func (k *kernel) workload(sizes []uint64) *kernels.Workload {
	largest := sizes[len(sizes)-1]
	w := &kernels.Workload{
		Name: k.name, Summary: "the kernel in " + filepath.Base(k.kernelFile), Unit: cmp.Or(k.unit, "unit"),
		BytesPerUnit: cmp.Or(k.bytesPerUnit, k.traffic(largest)), UnitsPerFrame: k.unitsPerFrame, Group: k.group,
		Sizes: sizes, Essential: k.frame(), Granule: k.granule,
		Hash: k.hash, Batch: k.batch,
	}
	if len(k.sizes) > 0 {
		w.Essential = largest
	}
	if name := k.baseline(); name != "" {
		w.Baseline = &kernels.Baseline{Name: name, Reference: name == k.cpu.reference.text, Serial: k.cpu.serial}
	}
	seenByC := slices.Clone(k.cpu.push)
	for _, b := range k.buffers {
		if b.role != kernels.Scratch {
			seenByC = append(seenByC, b.bytes)
		}
	}
	for _, p := range k.params {
		compiledIn := k.anySource(func(src *source) bool {
			return slices.ContainsFunc(src.macros, func(m param) bool { return m.text == p.text })
		})
		param := kernels.Param{Name: p.text, Open: !compiledIn, Swept: true, OnCPU: uses(seenByC, p.text)}
		for _, value := range p.values {
			param.Values = append(param.Values, strconv.FormatUint(value, 10))
		}
		w.Params = append(w.Params, param)
	}
	return w
}

func (k *kernel) baseline() string { return cmp.Or(k.cpu.baseline.text, k.cpu.reference.text) }

// traffic is the bytes that one more unit reads and writes, leaving out scratch buffers.
func (k *kernel) traffic(size uint64) (bytes float64) {
	trips := map[kernels.Role]float64{kernels.In: 1, kernels.Out: 1, kernels.InPlace: 2}
	for i, growth := range k.perUnit(size, combinations(k.params)[0]) {
		bytes += trips[k.buffers[i].role] * growth
	}
	return bytes
}

func (k *kernel) hash(api gpu.API) string {
	var parts []string
	for _, src := range k.sources[api] {
		parts = append(parts, src.entry, src.text)
		for _, defines := range slices.Sorted(maps.Keys(src.shaders)) {
			parts = append(parts, src.shaders[defines].code)
		}
	}
	if parts == nil {
		return ""
	}
	return kernels.HashCode(strings.Join(parts, "\x00"))
}
