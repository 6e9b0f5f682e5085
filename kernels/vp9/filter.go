package vp9

// Filter does what Reference does, as fast as this CPU can.
func Filter(records, dst, src []byte, dstStride, srcStride int) {
	Reference(records, dst, src, dstStride, srcStride)
}

// Implementation names the code that Filter runs on this CPU. It is not
// optimised where that is Reference.
func Implementation() (name string, optimised bool) {
	return "plain Go", false
}
