package spirv

import (
	"math"
	"slices"
)

// GuardTexel is in every channel of what GuardTexels puts around an image. It is
// finite, so that a texel with a weight of zero still counts for nothing.
const GuardTexel = 113

// Bits of an image instruction's mask, whose operands follow it in this order.
const (
	operandLod    = 0x2
	operandOffset = 0x8 | 0x10 // constant or not
)

// axesOf counts an image's coordinates, without its layer, by its Dim. A cube's face is a layer.
var axesOf = map[uint32]uint32{0: 1, 1: 2, 2: 3, dimBuffer: 1}

// ReadsTexels reports whether the module reads an image with no sampler.
func (m *Module) ReadsTexels() bool { return m.contains(opImageRead, opImageFetch) }

// GuardTexels returns a module whose reads outside an image, with no sampler, give
// GuardTexel. It covers results of 32 bits, from any image but a cube. words is a module that Parse accepts.
func GuardTexels(words []uint32) []uint32 {
	return withCapabilities(rewrite(words, (*rewriter).guarded), capabilityImageQuery)
}

// guarded adds a read and a test of its coordinates, and returns the choice that takes the read's place.
func (r *rewriter) guarded(read instruction) instruction {
	if read.opcode != opImageRead && read.opcode != opImageFetch {
		return read
	}
	resultType, image := read.at(0), r.globals[r.typeOf[read.at(2)]]
	channel, channels := r.components(resultType)
	number, axes := r.components(r.typeOf[read.at(3)])
	if channel.at(1) != 32 || number.at(1) != 32 || image.at(imageDim) == dimCube || axes != axesOf[image.at(imageDim)]+image.at(imageArrayed) {
		return read
	}
	bits := uint32(GuardTexel)
	if channel.opcode == opTypeFloat {
		bits = math.Float32bits(GuardTexel)
	}
	inside := r.splat(r.typeFor(opTypeBool), r.inside(read, axes), channels)
	texel, guard := r.compute(read.opcode, resultType, read.from(2)...), r.splat(channel.at(0), r.constant(channel.at(0), bits), channels)
	return instruction{opSelect, []uint32{resultType, read.at(1), inside, texel, guard}}
}

// inside computes whether a read's coordinates lie within its image.
func (r *rewriter) inside(read instruction, axes uint32) uint32 {
	image, at, mask := read.at(2), read.at(3), read.at(4)
	atType, boolType := r.typeOf[at], r.typeFor(opTypeBool)
	offset := read.at(5)
	if mask&operandLod != 0 {
		offset = read.at(6)
	}
	if _, moved := r.components(r.typeOf[offset]); mask&operandOffset != 0 {
		if moved != axes { // it leaves out the layer
			number, _ := r.components(r.typeOf[offset])
			offset = r.compute(opCompositeConstruct, r.typeFor(opTypeVector, number.at(0), axes), offset, r.constant(number.at(0), 0))
		}
		at = r.compute(opIAdd, atType, at, offset)
	}
	var size uint32
	if declared := r.globals[r.typeOf[image]]; read.opcode == opImageFetch && declared.at(imageDim) != dimBuffer {
		size = r.compute(opImageQuerySizeLod, atType, image, r.constant(r.typeFor(opTypeInt, 32, 0), 0))
	} else {
		size = r.compute(opImageQuerySize, atType, image)
	}
	// Unsigned, a coordinate below zero is too large.
	if axes == 1 {
		return r.compute(opULessThan, boolType, at, size)
	}
	return r.compute(opAll, boolType, r.compute(opULessThan, r.typeFor(opTypeVector, boolType, axes), at, size))
}

// components takes a type apart. A scalar has one.
func (r *rewriter) components(ofType uint32) (each instruction, count uint32) {
	if vector := r.globals[ofType]; vector.opcode == opTypeVector {
		return r.globals[vector.at(1)], vector.at(2)
	}
	return r.globals[ofType], 1
}

// splat computes a vector that holds a scalar count times.
func (r *rewriter) splat(scalarType, scalar, count uint32) uint32 {
	if count == 1 {
		return scalar
	}
	return r.compute(opCompositeConstruct, r.typeFor(opTypeVector, scalarType, count), slices.Repeat([]uint32{scalar}, int(count))...)
}
