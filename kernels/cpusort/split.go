package cpusort

import "math/bits"

const maxBuckets = 1 << 11

// split moves each key to its bucket's place in dst, by the highest bits in
// which keys differ, and then sorts the buckets.
func (s *Sorter[K]) split(worker int, meet func()) {
	from, to := s.part(len(s.src), worker)
	keys := s.src[from:to]
	var w *workspace[K] // an idle worker has none, and only meets
	if worker < s.active {
		w = &s.workspaces[worker]
	}

	d := guessDigit(s.src, s.splitBits)
	for {
		if w != nil {
			w.varying = countBuckets(&w.buckets, keys, d, s.src[0])
		}
		meet()
		var varying K
		for i := range s.workspaces {
			varying |= s.workspaces[i].varying
		}
		guess := d
		d = topDigit(varying, s.splitBits)
		if d == guess {
			break
		}
		meet()
	}

	if w != nil {
		s.sumBuckets(worker)
	}
	meet()
	if w != nil {
		start := 0
		for bucket, size := range s.bucketSizes[:1<<s.splitBits] {
			w.buckets[bucket] += start
			start += size
		}
		scatterFar(s.dst, keys, &w.buckets, d)
	}
	meet()
	if w != nil && d.shift > 0 {
		s.sortBuckets(w)
	}
	meet()
}

// A digit is a run of bits in a key.
type digit struct{ shift, mask uint }

func (d digit) of(key uint64) uint { return uint(key>>(d.shift%64)) & d.mask % maxBuckets }

// topDigit is the digit of a width that begins at the highest varying bit.
func topDigit[K Key](varying K, width int) digit {
	return digit{shift: uint(max(bits.Len64(uint64(varying))-width, 0)), mask: 1<<width - 1}
}

// guessDigit is the top digit of a sample, which is nearly always that of all keys.
func guessDigit[K Key](keys []K, width int) digit {
	var sample [32]K
	takeSample(sample[:], keys)
	return topDigit(varyingBits(sample[:]), width)
}

// countBuckets also returns the bits in which keys differ from first.
//
//go:noinline
func countBuckets[K Key](counts *[maxBuckets]int, keys []K, d digit, first K) (varying K) {
	clear(counts[:d.mask+1])
	for _, key := range keys {
		counts[d.of(uint64(key))]++
		varying |= key ^ first
	}
	return varying
}

// sumBuckets totals a worker's part of the buckets, and turns every worker's
// count for them into its offset within the bucket.
func (s *Sorter[K]) sumBuckets(worker int) {
	from, to := s.part(1<<s.splitBits, worker)
	sizes := s.bucketSizes[from:to]
	clear(sizes)
	for i := range s.workspaces {
		counts := s.workspaces[i].buckets[from:to]
		for bucket, count := range counts {
			counts[bucket] = sizes[bucket]
			sizes[bucket] += count
		}
	}
	if worker == 0 {
		s.nextBucket.Store(0)
	}
}

// scatter moves each key to the next place of its digit.
//
//go:noinline
func scatter[K Key, Place uint32 | int](dst, keys []K, next *[maxBuckets]Place, d digit) {
	for _, key := range keys {
		place := &next[d.of(uint64(key))]
		at := *place
		*place = at + 1
		dst[at] = key
	}
}

// sortBuckets takes buckets until none is left, so that a slow core takes fewer.
func (s *Sorter[K]) sortBuckets(w *workspace[K]) {
	ends := &s.workspaces[s.active-1].buckets // the last worker's keys end each bucket
	for {
		bucket := s.nextBucket.Add(1) - 1
		if bucket >= 1<<s.splitBits {
			return
		}
		start := ends[bucket] - s.bucketSizes[bucket]
		keys, spare := s.dst[start:ends[bucket]], w.own // still in the cache from the last bucket
		if len(keys) > len(spare) {
			spare = s.spare[start:]
		}
		w.sort(keys, keys, spare)
	}
}
