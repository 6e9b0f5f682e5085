package file

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"vkperf/kernels"
)

// workload describes a loaded kernel file to the rest of the program.
func (k *kernel) workload() *kernels.Workload {
	largest := k.sizes[len(k.sizes)-1]
	w := &kernels.Workload{
		Name: k.name, Summary: "the kernel in " + filepath.Base(k.KernelFile), Unit: cmp.Or(k.unit, "unit"),
		BytesPerUnit: cmp.Or(k.bytesPerUnit, k.traffic(largest)), UnitsPerFrame: k.unitsPerFrame, Group: k.group,
		OperationsPerUnit: k.operations, OperationType: k.operationType,
		Essential: k.frameUnits(), Granule: k.granule,
		Libraries:   append(slices.Clone(k.library.shared), k.library.built),
		Constraints: k.constraints, Hash: k.hash, Batch: k.batch, RobustImages: k.robustImages,
	}
	for _, size := range k.sizes {
		w.Sizes = append(w.Sizes, size.n)
	}
	if k.inFrames {
		w.Unit, w.UnitsPerFrame, w.Granule = "pixel", k.frameUnits(), 1
		w.FrameGranule = k.granule
		for _, size := range k.frames {
			w.Frames = append(w.Frames, size.frame)
		}
	}
	if len(k.listed) > 0 {
		w.Essential = largest.n
	}
	if name := k.baseline(); name != "" {
		w.Baseline = &kernels.Baseline{Name: name, Reference: name == k.cpu.reference.text, Serial: k.cpu.serial}
	}
	if k.referenceKernel != nil {
		w.Reference = k.referenceKernel.String()
	}
	seenByC := k.seenByC()
	for _, p := range k.params {
		declared := kernels.Param{Name: p.text, Values: p.values, Open: true, Swept: true, OnCPU: uses(seenByC, p.text)}
		declared.SameAnswer = !declared.OnCPU && (k.referenceKernel == nil || defaults(k.referenceKernel.params)[p.text] == "")
		if p.specialised {
			declared.ConstantID = fmt.Sprint(p.constantID)
		}
		w.Params = append(w.Params, declared)
	}
	return w
}

// seenByC lists the expressions that can change what the C functions do.
func (k *kernel) seenByC() []expression {
	list := slices.Clone(k.cpu.push)
	for _, b := range k.buffers {
		if b.role != kernels.Scratch {
			list = append(list, b.expressions()...)
		}
	}
	values, _ := k.cValues()
	for _, v := range values {
		for _, leaf := range v.leaves() {
			list = append(list, leaf.expression)
		}
	}
	return list
}

func (k *kernel) baseline() string { return cmp.Or(k.cpu.baseline.text, k.cpu.reference.text) }

// traffic is the bytes that one more unit reads and writes, leaving out scratch buffers.
func (k *kernel) traffic(size extent) (bytes float64) {
	trips := map[kernels.Role]float64{kernels.In: 1, kernels.Out: 1, kernels.InPlace: 2}
	for i, growth := range k.perUnit(size, defaults(k.params)) {
		bytes += trips[k.buffers[i].role] * growth
	}
	return bytes
}
