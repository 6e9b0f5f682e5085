//go:build !linux

package gpu

func addressSpaceLimit() uint64 { return 0 }
