//go:build !linux

package gpu

func AddressSpaceLimit() uint64 { return 0 }
