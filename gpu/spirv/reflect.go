package spirv

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"vkperf/gpu/abi"
)

// Reflect returns an entry point's interface, with the specialisation constants
// set to values, by their ids. The arguments are the descriptors by set and
// binding, then the push constants as one Value, then the constants.
func (m *Module) Reflect(entry string, values map[uint32]uint64) (*abi.Interface, error) {
	index := slices.Index(m.Entries, entry)
	if index < 0 {
		return nil, fmt.Errorf("has no entry point %q, only %s", entry, strings.Join(m.Entries, ", "))
	}
	r := m.newReflector(values, m.used(m.entryIDs[index]))
	r.result.Entry = entry
	r.readDeclarations()
	r.workgroup(m.entryIDs[index])
	r.result.SharedBytes += r.sharedBlocks
	r.result.Arguments = merged(r.result.Arguments, r.result.Unused)
	return r.result, nil
}

// A reflector reads a module's declarations in order, so each finds those that it refers to.
type reflector struct {
	*Module
	values map[uint32]uint64
	used   map[uint32][]uint32
	result *abi.Interface

	declared     map[uint32]instruction // of types
	types        map[uint32]*abi.Type
	constants    map[uint32]constant
	builtInGroup []uint32 // the constants of gl_WorkGroupSize
	sharedBlocks uint64   // the largest of the shared blocks, which overlay each other
}

func (m *Module) newReflector(values map[uint32]uint64, used map[uint32][]uint32) *reflector {
	return &reflector{
		Module: m, values: values, used: used, result: &abi.Interface{},
		declared: map[uint32]instruction{}, types: map[uint32]*abi.Type{}, constants: map[uint32]constant{},
	}
}

func (r *reflector) readDeclarations() {
	for _, in := range r.globals {
		switch op := in.opcode; {
		case op >= opConstantTrue && op <= opSpecConstantOp:
			r.constant(in)
		case op >= opTypeBool && op <= opTypeForwardPointer, op == opTypeTensor, op == opTypeAccelerationStructure:
			r.declared[in.at(0)], r.types[in.at(0)] = in, r.dataType(in)
		}
	}
	for _, in := range r.globals {
		if in.opcode == opVariable {
			r.variable(in.at(1), r.declared[in.at(0)].at(2), in.at(2))
		}
	}
}

func (r *reflector) add(argument abi.Argument, used bool) {
	if used {
		r.result.Arguments = append(r.result.Arguments, argument)
	} else {
		r.result.Unused = append(r.result.Unused, argument)
	}
}

// namesOf returns the names that are there. Callers add one that holds in stripped SPIR-V too.
func (r *reflector) namesOf(members ...member) (names []string) {
	for _, m := range members {
		if name := r.names[m]; name != "" && name[0] != '@' { // glslang calls an HLSL buffer's contents @data
			names = append(names, name)
		}
	}
	return names
}

func (r *reflector) unusedMembers(variable uint32, block *abi.Type) (names []string) {
	for i, field := range block.Fields {
		if !slices.ContainsFunc(r.used[variable], func(index uint32) bool { return index == 0 || r.constants[index].bits == uint64(i) }) {
			names = append(names, field.Name)
		}
	}
	return names
}

func (r *reflector) variable(id, typeID, class uint32) {
	binding, bound := r.decoration(id, decorationBinding)
	used := r.used[id] != nil
	switch t := r.typeOf(typeID); {
	case class == classWorkgroup && used && r.has(member{typeID, 0}, decorationBlock):
		r.sharedBlocks = max(r.sharedBlocks, t.Bytes)
	case class == classWorkgroup && used:
		r.result.SharedBytes += t.Bytes
	case class == classPushConstant:
		r.add(unwrapped(abi.Argument{
			Names: append(r.namesOf(member{id, 0}, member{typeID, 0}), "push"), Declared: "push constants",
			Kind: abi.Value, Type: t, UnusedMembers: r.unusedMembers(id, t),
		}), used)
	case bound:
		argument := r.descriptor(id, typeID, class)
		argument.Binding = binding
		argument.Set, _ = r.decoration(id, decorationDescriptorSet)
		if argument.Set == 0 {
			argument.Names = append(argument.Names, fmt.Sprint("binding", binding))
		} else {
			argument.Names = append(argument.Names, fmt.Sprintf("set%d_binding%d", argument.Set, binding))
		}
		r.add(unwrapped(argument), used)
	}
}

// unwrapped opens a block whose only member is a struct, as those of HLSL and WGSL are.
func unwrapped(a abi.Argument) abi.Argument {
	if a.Type != nil && len(a.Type.Fields) == 1 && a.Type.Fields[0].Offset == 0 && a.Type.Fields[0].Type.Class == abi.Struct {
		a.Type, a.UnusedMembers = a.Type.Fields[0].Type, nil
	}
	return a
}

// unboundTypes names the resources that vkperf cannot bind, by the instruction that declares their type.
var unboundTypes = map[uint32]string{
	opTypeTensor: "tensor", opTypeAccelerationStructure: "acceleration structure",
	opTypeImage: "multisampled image or cube array", opTypeSampledImage: "multisampled image or cube array",
}

func (r *reflector) descriptor(id, typeID, class uint32) abi.Argument {
	a := abi.Argument{Kind: abi.Unknown, Reads: !r.has(member{id, 0}, decorationNonReadable), Writes: !r.has(member{id, 0}, decorationNonWritable)}
	if array := r.declared[typeID]; array.opcode == opTypeArray || array.opcode == opTypeRuntimeArray {
		a.Count, typeID = cmp.Or(int(r.typeOf(typeID).Count), -1), array.at(1)
	}
	named := []member{{id, 0}}
	switch in := r.declared[typeID]; in.opcode {
	case opTypeStruct:
		a.Kind, a.Type = abi.Storage, r.typeOf(typeID)
		if class == classUniform && !r.has(member{typeID, 0}, decorationBufferBlock) {
			a.Kind, a.Writes = abi.Uniform, false
		}
		if a.Count == 0 {
			a.UnusedMembers = r.unusedMembers(id, a.Type)
		}
		a.Reads = a.Reads && !r.allMembersHave(typeID, decorationNonReadable)
		a.Writes = a.Writes && !r.allMembersHave(typeID, decorationNonWritable)
		if len(a.Type.Fields) == 1 && r.names[member{id, 0}] == "" {
			named = append(named, member{typeID, 1})
		}
		named = append(named, member{typeID, 0})
	case opTypeSampler:
		a.Kind, a.Writes = abi.Sampler, false
	case opTypeImage:
		r.image(&a, in, abi.SampledImage)
	case opTypeSampledImage:
		r.image(&a, r.declared[in.at(1)], abi.CombinedImage)
	}
	a.Names = r.namesOf(named...)
	a.Declared = strings.TrimSpace(string(a.Shape) + " " + a.Kind.String())
	if a.Kind == abi.Unknown {
		a.Declared = cmp.Or(unboundTypes[r.declared[typeID].opcode], a.Declared)
	}
	return a
}

func (r *reflector) allMembersHave(structID, kind uint32) bool {
	for i := range r.typeOf(structID).Fields {
		if !r.has(member{structID, uint32(i) + 1}, kind) {
			return false
		}
	}
	return true
}

// image fills in what an OpTypeImage says. sampled is the kind of one that is no storage image.
func (r *reflector) image(a *abi.Argument, in instruction, sampled abi.Kind) {
	dim, arrayed, multisampled, storage := in.at(imageDim), in.at(imageArrayed), in.at(5) != 0, in.at(6) == sampledStorage
	a.Type, a.Writes = r.typeOf(in.at(1)), a.Writes && storage
	a.Reads = a.Reads && (!storage || r.contains(opImageRead, opImageTexelPointer)) // HLSL and Slang never say that one is only written
	a.Shape = map[[2]uint32]abi.Shape{
		{0, 0}: abi.Image1D, {1, 0}: abi.Image2D, {2, 0}: abi.Image3D, {3, 0}: abi.ImageCube, {0, 1}: abi.Image1DArray, {1, 1}: abi.Image2DArray,
	}[[2]uint32{dim, arrayed}]
	if int(in.at(imageFormat)) < len(formats) {
		a.Format = formats[in.at(imageFormat)]
	}
	a.FormatAssumed = r.hlsl && a.Format != ""
	switch {
	case dim == dimBuffer && storage:
		a.Kind = abi.StorageTexels
	case dim == dimBuffer:
		a.Kind = abi.UniformTexels
	case a.Shape == "" || multisampled:
	case storage:
		a.Kind = abi.StorageImage
	default:
		a.Kind = sampled
	}
}

func (r *reflector) workgroup(entry uint32) {
	ids := r.builtInGroup // it wins over the execution modes
	for _, mode := range r.modes {
		switch {
		case mode.at(0) != entry:
		case mode.at(1) == modeLocalSize:
			r.result.Group = [3]uint32{mode.at(2), mode.at(3), mode.at(4)}
		case mode.at(1) == modeLocalSizeID && ids == nil:
			ids = mode.from(2)
		}
	}
	r.result.GroupIDs = [3]int64{-1, -1, -1}
	for axis, id := range ids[:min(len(ids), 3)] {
		r.result.Group[axis], r.result.GroupIDs[axis] = uint32(r.constants[id].bits), r.constants[id].specID
	}
}

// merged sorts arguments, and makes one of those that declare the same binding
// or constant. An unused declaration of a used binding lends it its names.
func merged(used, unused []abi.Argument) (list []abi.Argument) {
	rank := func(a abi.Argument) int { return slices.Index([]abi.Kind{abi.Value, abi.Constant}, a.Kind) }
	order := func(a, b abi.Argument) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a.Set, b.Set), cmp.Compare(a.Binding, b.Binding))
	}
	slices.SortStableFunc(used, order)
	for _, a := range used {
		if len(list) == 0 || order(list[len(list)-1], a) != 0 {
			list = append(list, a)
			continue
		}
		first := &list[len(list)-1]
		first.Reads, first.Writes = first.Reads || a.Reads, first.Writes || a.Writes
		first.UnusedMembers = nil                            // the other declaration may use their bytes
		if a.Kind == abi.Constant && len(first.Names) == 1 { // the first was only an axis of the workgroup
			*first = a
		} else {
			first.Names = append(first.Names, a.Names...)
		}
	}
	for _, a := range unused {
		if i, found := slices.BinarySearchFunc(list, a, order); found {
			list[i].Names = append(list[i].Names, a.Names...)
		}
	}
	return list
}
