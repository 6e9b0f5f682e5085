package file

import (
	"slices"
	"strings"

	"vkperf/gpu"
	"vkperf/gpu/abi"
	"vkperf/kernels"
)

// specialise sets the constants that the file gives, and those behind its workgroup.
func (b *binder) specialise() map[uint32]uint64 {
	set := map[uint32]uint64{}
	for axis, id := range b.takes.GroupIDs {
		if id >= 0 && b.pass.workgroup != nil {
			set[uint32(id)] = uint64(b.launch.workgroup[axis])
		}
	}
	for _, a := range b.takes.Arguments {
		if a.Kind != abi.Constant {
			continue
		}
		for _, p := range b.params {
			if p.specialised && p.constantID == a.Binding {
				set[a.Binding] = b.paramBits(p, a.Type)
			}
		}
		if g := b.take(a.Names...); g != nil {
			set[a.Binding] = elementOf(a.Type).load(b.packed(a, g))
		}
		if bits, ok := set[a.Binding]; ok {
			b.source.Constants = append(b.source.Constants, gpu.Constant{ID: a.Binding, Name: a.Name(), Value: bits})
		}
	}
	return set
}

func (b *binder) paramBits(p param, t *abi.Type) uint64 {
	e, _ := parseExpression(p.text, []string{p.text}) // one known name
	e.key, e.line = "param", p.line
	if !b.byName && t.Bytes == 4 && !strings.ContainsAny(b.variables[p.text], ".eE") { // as in push, a whole number is the constant's bits
		return uint64(b.word(e))
	}
	return b.bits(e, elementOf(t))
}

func (b *binder) workgroup() [3]uint32 {
	declared, written := b.takes.Group, b.launch.workgroup
	open := declared == [3]uint32{} || slices.ContainsFunc(b.takes.GroupIDs[:], func(id int64) bool {
		return id >= 0 && !slices.ContainsFunc(b.source.Constants, func(c gpu.Constant) bool { return int64(c.ID) == id })
	})
	switch {
	case b.pass.workgroup == nil && open:
		b.fail(mistakeAt(b.pass.line, "workgroup is missing, and %s leaves it to the host: add a line such as workgroup = 256", b.file.text))
		return [3]uint32{1, 1, 1}
	case b.pass.workgroup == nil:
		return declared
	case declared != [3]uint32{} && declared != written:
		b.fail(mistakeAt(b.pass.workgroup[0].line, "workgroup is %v, but %s declares %v: make them agree; to sweep it, use local_size_x_id or a macro in the source",
			written, b.file.text, declared))
	}
	return written
}

func (b *binder) groups(workgroup [3]uint32) [3]uint32 {
	groups := b.launch.grid
	for axis := 0; b.pass.invocations != nil && axis < 3; axis++ {
		groups[axis] = uint32(kernels.CeilDiv(uint64(groups[axis]), uint64(max(1, workgroup[axis]))))
	}
	return groups
}
