//go:build !amd64

package gpu

const streamingPays = false

func streamBlocks(dst, src []byte) { copy(dst, src) }
