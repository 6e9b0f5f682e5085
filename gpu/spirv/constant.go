package spirv

import (
	"fmt"

	"vkperf/gpu/abi"
)

// A constant is a scalar or a composite, after specialisation.
type constant struct {
	bits, bytes uint64
	parts       []uint32 // the ids in a composite
	specID      int64    // -1 for one that the host cannot set
}

func (c constant) signed() int64 {
	unused := 64 - 8*min(c.bytes, 8)
	return int64(c.bits) << unused >> unused
}

func (r *reflector) constant(in instruction) {
	id, t := in.at(1), r.typeOf(in.at(0))
	c := constant{bytes: t.Bytes, specID: -1}
	switch in.opcode {
	case opConstantTrue, opSpecConstantTrue:
		c.bits = 1
	case opConstant, opSpecConstant:
		c.bits = uint64(in.at(2)) | uint64(in.at(3))<<32
	case opConstantComposite, opSpecConstantComposite:
		c.parts = in.from(2)
		if builtIn, _ := r.decoration(id, decorationBuiltIn); builtIn == builtInWorkgroupSize {
			r.builtInGroup = c.parts
		}
	case opSpecConstantOp:
		c.bits = r.operate(instruction{in.at(2), in.from(3)})
	}
	mask := ^uint64(0) >> (64 - 8*min(c.bytes, 8))
	if specID, ok := r.decoration(id, decorationSpecID); ok {
		r.add(abi.Argument{
			Names: append(r.namesOf(member{id, 0}), fmt.Sprint("constant", specID)), Declared: t.String(),
			Kind: abi.Constant, Binding: specID, Type: t, Default: c.bits & mask,
		}, true)
		c.specID = int64(specID)
		if bits, given := r.values[specID]; given {
			c.bits = bits
		}
	}
	c.bits &= mask
	r.constants[id] = c
}

// operate works out an OpSpecConstantOp on scalars, as array lengths need. Any other gives 0.
func (r *reflector) operate(in instruction) uint64 {
	a, b := r.constants[in.at(0)], r.constants[in.at(1)]
	x, y, sx, sy := a.bits, b.bits, a.signed(), b.signed()
	if in.opcode == opCompositeExtract && int(in.at(1)) < len(a.parts) {
		return r.constants[a.parts[in.at(1)]].bits
	}
	if holds, ok := map[uint32]bool{ // from OpLogicalEqual to OpSLessThanEqual
		164: x == y, 165: x != y, 166: x|y != 0, 167: x&y != 0, 168: x == 0, 170: x == y, 171: x != y,
		172: x > y, 173: sx > sy, 174: x >= y, 175: sx >= sy, 176: x < y, 177: sx < sy, 178: x <= y, 179: sx <= sy,
	}[in.opcode]; ok && holds {
		return 1
	}
	results := map[uint32]uint64{
		113: x, 114: uint64(sx), 126: -x, // OpUConvert, OpSConvert, OpSNegate
		128: x + y, 130: x - y, 132: x * y,
		194: x >> y, 195: uint64(sx >> y), 196: x << y, 197: x | y, 198: x ^ y, 199: x & y, 200: ^x,
		169: y, // OpSelect
	}
	if x == 0 {
		results[169] = r.constants[in.at(2)].bits
	}
	if y != 0 && sy != 0 { // OpUDiv, OpSDiv, OpUMod, OpSRem, OpSMod
		results[134], results[135], results[137] = x/y, uint64(sx/sy), x%y
		results[138], results[139] = uint64(sx%sy), uint64((sx%sy+sy)%sy)
	}
	return results[in.opcode]
}
