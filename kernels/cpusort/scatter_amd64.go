package cpusort

import "unsafe"

// scatterFar is scatter for a dst that is not in the cache. It prefetches ahead
// of each bucket, as the hardware cannot follow so many. The places must be
// right for these keys: they are not checked.
func scatterFar[K Key](dst, keys []K, next *[maxBuckets]int, d digit) {
	if keyBytes[K]() == 4 {
		scatter32(address(dst), address(keys), len(keys), next, d.shift, d.mask)
	} else {
		scatter64(address(dst), address(keys), len(keys), next, d.shift, d.mask)
	}
}

//go:noescape
func scatter32(dst, keys unsafe.Pointer, count int, next *[maxBuckets]int, shift, mask uint)

//go:noescape
func scatter64(dst, keys unsafe.Pointer, count int, next *[maxBuckets]int, shift, mask uint)
