package spirv

import (
	"cmp"
	"maps"
	"slices"

	"vkperf/gpu/abi"
)

// A claim is a variable's claim on a binding. Claims that differ only in the variable are declarations of one resource.
type claim struct {
	Place
	kind   abi.Kind
	writes bool
}

// SeparateBindings returns a module in which different resources have different bindings, or nil if they have
// already. HLSL and OpenGL number each class of resource from 0, so a texture, a sampler and an output may all claim one.
// The first that is in use keeps it, a storage buffer before others, and the rest move past the last binding of the set.
func (m *Module) SeparateBindings() []uint32 {
	used := map[uint32][]uint32{}
	for _, entry := range m.entryIDs {
		maps.Copy(used, m.used(entry))
	}
	variables, claims := m.claims()
	rank := func(variable uint32) int {
		switch {
		case used[variable] == nil:
			return 2
		case claims[variable].kind != abi.Storage:
			return 1
		}
		return 0
	}
	slices.SortStableFunc(variables, func(a, b uint32) int { return cmp.Compare(rank(a), rank(b)) })
	last := map[uint32]uint32{} // binding, by set
	for _, c := range claims {
		last[c.Set] = max(last[c.Set], c.Binding)
	}
	taken, granted := map[Place]bool{}, map[claim]uint32{}
	for _, variable := range variables {
		c := claims[variable]
		switch _, known := granted[c]; {
		case known:
		case taken[c.Place]:
			last[c.Set]++
			granted[c] = last[c.Set]
		default:
			taken[c.Place], granted[c] = true, c.Binding
		}
	}
	if len(granted) == len(taken) {
		return nil
	}
	words := slices.Clone(m.Words)
	for _, in := range instructions(words) {
		if c, claimed := claims[in.at(0)]; claimed && in.opcode == opDecorate && in.at(1) == decorationBinding && len(in.operands) > 2 {
			in.operands[2] = granted[c]
		}
	}
	return words
}

// claims lists the variables that have a binding, in their order.
func (m *Module) claims() (variables []uint32, claims map[uint32]claim) {
	r := m.newReflector(nil, nil)
	r.readDeclarations()
	claims = map[uint32]claim{}
	for _, in := range m.globals {
		place, bound := m.placeOf(in.at(1))
		if in.opcode != opVariable || !bound {
			continue
		}
		a := r.descriptor(in.at(1), r.declared[in.at(0)].at(2), in.at(2))
		// HLSL's t0 and u0 may both be storage buffers. GLSL declares one buffer both ways on purpose.
		variables, claims[in.at(1)] = append(variables, in.at(1)), claim{place, a.Kind, m.hlsl && a.Writes}
	}
	return variables, claims
}

func (m *Module) placeOf(variable uint32) (place Place, bound bool) {
	place.Set, _ = m.decoration(variable, decorationDescriptorSet)
	place.Binding, bound = m.decoration(variable, decorationBinding)
	return place, bound
}
