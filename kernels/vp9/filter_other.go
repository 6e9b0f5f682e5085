//go:build !amd64 && !arm64

package vp9

const (
	hasVectors = false
	vectorName = ""
)

func filterBlocks(_ *byte, count int, _, _ *byte, _, _, _, _ int) (left int) { return count }
