package kernels

import "encoding/binary"

// Random returns word number index of the stream that seed names. Any word can
// be had without the ones before it, so data can be made in ranges. The mixing
// constants are SplitMix64's.
func Random(seed, index uint64) uint64 {
	z := seed + (index+1)*0x9e3779b97f4a7c15
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// RandomBytes fills ranges from seed's stream. Offsets are multiples of 8.
func RandomBytes(seed uint64) Range {
	return func(offset uint64, data []byte) {
		index := offset / 8
		for ; len(data) >= 8; data, index = data[8:], index+1 {
			binary.LittleEndian.PutUint64(data, Random(seed, index))
		}
		for i := range data {
			data[i] = byte(Random(seed, index) >> (8 * i))
		}
	}
}

// Repeat fills data with copies of its first period bytes.
func Repeat(data []byte, period int) {
	for done := period; done < len(data); done *= 2 {
		copy(data[done:], data[:done])
	}
}
