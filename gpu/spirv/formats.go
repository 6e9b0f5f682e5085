package spirv

import (
	"errors"
	"maps"
	"slices"
)

// Numbers of capabilities.
const (
	capabilityExtendedFormats    = 49
	capabilityImageQuery         = 50
	CapabilityReadWithoutFormat  = 55
	CapabilityWriteWithoutFormat = 56
)

// Operands of OpTypeImage.
const (
	imageDim     = 2
	imageDepth   = 3
	imageArrayed = 4
	imageFormat  = 7
)

// WithFormats returns the module with the formats that its storage images are given, by GLSL's names, in place of those that a compiler assumed.
// Images of one type that are given different formats are declared with none.
func (m *Module) WithFormats(given map[Place][]string) ([]uint32, error) {
	wanted := m.formatsByType(given)
	words, capabilities := slices.Clone(m.Words), []uint32{capabilityExtendedFormats}
	var declared [][]uint32
	for _, in := range instructions(words) {
		if in.opcode != opTypeImage || len(in.operands) <= imageFormat {
			continue
		}
		if format, changes := wanted[in.at(0)]; changes {
			in.operands[imageFormat] = format
		}
		// No two types may be the same. Vulkan ignores an image's depth operand, which has three values.
		for tries := 0; tries < 2 && slices.ContainsFunc(declared, func(other []uint32) bool { return slices.Equal(other, in.from(1)) }); tries++ {
			in.operands[imageDepth] = (in.at(imageDepth) + 1) % 3
		}
		declared = append(declared, in.from(1))
	}
	if slices.Contains(slices.Collect(maps.Values(wanted)), 0) {
		if m.contains(opImageTexelPointer) {
			return nil, errors.New(`has atomics on an image, so each of its images needs a format of its own: declare it with [[vk::image_format("...")]]`)
		}
		capabilities = append(capabilities, CapabilityWriteWithoutFormat)
		if m.contains(opImageRead) {
			capabilities = append(capabilities, CapabilityReadWithoutFormat)
		}
	}
	return withCapabilities(words, capabilities...), nil
}

// formatsByType gives the number of the format that each image type should have, where 0 is none.
func (m *Module) formatsByType(given map[Place][]string) map[uint32]uint32 {
	imageOf, wanted := map[uint32]uint32{}, map[uint32]uint32{} // the first leads from arrays and pointers to an image type
	for _, in := range m.globals {
		switch in.opcode {
		case opTypeImage:
			imageOf[in.at(0)] = in.at(0)
		case opTypeArray, opTypeRuntimeArray:
			imageOf[in.at(0)] = imageOf[in.at(1)]
		case opTypePointer:
			imageOf[in.at(0)] = imageOf[in.at(2)]
		case opVariable:
			place, bound := m.placeOf(in.at(1))
			for _, name := range given[place] {
				image, format := imageOf[in.at(0)], uint32(max(slices.Index(formats, name), 0))
				if other, has := wanted[image]; has && other != format {
					format = 0
				}
				if bound && image != 0 {
					wanted[image] = format
				}
			}
		}
	}
	return wanted
}

// contains reports whether any function has one of some instructions.
func (m *Module) contains(opcodes ...uint32) bool {
	for _, body := range m.functions {
		if slices.ContainsFunc(body, func(in instruction) bool { return slices.Contains(opcodes, in.opcode) }) {
			return true
		}
	}
	return false
}

// withCapabilities does not look for them first: a module may declare one twice.
func withCapabilities(words []uint32, capabilities ...uint32) []uint32 {
	for _, capability := range capabilities {
		words = slices.Insert(words, headerWords, appendInstruction(nil, opCapability, capability)...)
	}
	return words
}
