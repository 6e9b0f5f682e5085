package vp9

//go:generate go run neon_gen.go rows_arm64.h

// Filter does what Reference does, with the CPU's vector unit. It does not allocate.
func Filter(records, dst, src []byte, dstStride, srcStride int) {
	lastDst, dstFits := lastOffset(len(dst), dstStride, OutputWidth)
	lastSrc, srcFits := lastOffset(len(src), srcStride, SourceWidth)
	if count := len(records) / RecordBytes; hasVectors && count > 0 && dstFits && srcFits {
		left := filterBlocks(&records[0], count, &dst[0], &src[0], dstStride, srcStride, lastDst, lastSrc)
		if left == 0 {
			return
		}
		records = records[(count-left)*RecordBytes:]
	}
	Reference(records, dst, src, dstStride, srcStride)
}

// lastOffset is the greatest offset at which a block lies inside length bytes.
// No block fits if its rows run backwards.
func lastOffset(length, stride, width int) (offset int, fits bool) {
	offset = length - width - (Rows-1)*stride
	return offset, uint(stride) <= uint(length) && offset >= 0
}

// Implementation names the code that Filter runs on this CPU. It is not
// optimised where that is Reference.
func Implementation() (name string, optimised bool) {
	if hasVectors {
		return vectorName, true
	}
	return "plain Go", false
}
