package cpusort

import "math/bits"

const (
	vectorBytes = 64
	// The sorting network holds this much in registers.
	networkBytes = 16 * vectorBytes
	// Below this many keys, the network's fixed cost is more than it saves.
	networkMinKeys = 8
	// From this many keys, a better pivot repays a larger sample.
	sampledKeys = 4096
)

// A span is what quicksort knows of the keys that it has yet to sort.
type span[K Key] struct {
	low, high K   // no key is outside these
	levels    int // the partitions left before the pivots count as bad
}

// quick is a quicksort that partitions a vector at a time, back and forth
// between dst and spare, down to runs that the sorting network holds. Long
// input starts with a radix pass.
func (w *workspace[K]) quick(dst, src, spare []K) {
	whole := span[K]{high: ^K(0), levels: 2 * bits.Len(uint(len(src)))}
	if len(src) >= spreadKeys[K]() {
		runs := min(len(src)*keyBytes[K]()/networkBytes, maxBuckets)
		d := guessDigit(src, bits.Len(uint(runs-1)))
		if varying := countBuckets(&w.runs, src, d, src[0]); varying>>d.shift <= K(d.mask) {
			w.spread(dst, src, spare, d, whole)
			return
		}
	}
	w.quickSpan(dst, src, spare, whole)
}

// spreadKeys is the count from which one radix pass costs less than the
// partitions that it replaces, which take twice as long for wider keys.
func spreadKeys[K Key]() int {
	if keyBytes[K]() == 4 {
		return 3 << 17
	}
	return 1 << 13
}

// spread moves keys into the runs that have been counted, and sorts each.
func (w *workspace[K]) spread(dst, src, spare []K, d digit, whole span[K]) {
	runs, target, start := w.runs[:d.mask+1], dst, 0
	if &src[0] == &dst[0] {
		target = spare
	}
	for i, size := range runs {
		runs[i], start = start, start+size
	}
	scatterFar(target, src, &w.runs, d)
	start = 0
	for _, end := range runs {
		w.quickSpan(dst[start:end], target[start:end], spare, whole)
		start = end
	}
}

func (w *workspace[K]) quickSpan(dst, keys, spare []K, s span[K]) {
	for len(keys) > networkBytes/keyBytes[K]() {
		if s.low == s.high {
			copyKeys(dst, keys)
			return
		}
		target := dst
		if &keys[0] == &dst[0] {
			// Keys that wait in the spare lie beyond the room that these had
			// there, so its start is free, and is in the cache.
			target = spare[:len(keys)]
			if s.levels <= 0 {
				w.radix(dst, dst, spare)
				return
			}
		}
		s.levels--

		// Keys below cut go left. Cutting just above the lowest value finishes all its copies.
		cut := max(pivot(keys), s.low+1)
		below := partition(target, keys, cut)
		left := s
		left.high = cut - 1
		w.quickSpan(dst[:below], target[:below], spare, left)
		dst, keys, s.low = dst[below:], target[below:], cut
	}
	if len(keys) < networkMinKeys {
		insertionSort(dst, keys)
	} else {
		network(dst, keys)
	}
}

func pivot[K Key](keys []K) K {
	if len(keys) >= sampledKeys {
		var sample [64]K
		takeSample(sample[:], keys)
		network(sample[:], sample[:])
		return sample[len(sample)/2]
	}
	step := len(keys) / 9
	return median(
		median(keys[0], keys[3*step], keys[6*step]),
		median(keys[step], keys[4*step], keys[7*step]),
		median(keys[2*step], keys[5*step], keys[8*step]))
}

func median[K Key](a, b, c K) K { return max(min(a, b), min(max(a, b), c)) }
