package cpusort

// pick sorts one range of values into its place in dst. All workers cut the
// ranges from the same sample, so they never meet, and no key passes from one
// core's cache to another's.
func (s *Sorter[K]) pick(worker int) {
	if worker >= s.active {
		return
	}
	w := &s.workspaces[worker]
	sample, spare := w.own[:len(w.own)/2], w.own[len(w.own)/2:]
	takeSample(sample, s.src)
	w.sort(sample, sample, spare)

	first, last := s.part(len(sample), worker)
	low, high, start := K(0), ^K(0), 0
	if worker > 0 {
		low = sample[first]
	}
	if worker < s.active-1 {
		if sample[last] == low {
			return
		}
		high = sample[last] - 1
	}
	if low > 0 {
		start = countBelow(s.src, low)
	}
	mine := s.dst[start:]
	mine = mine[:extract(mine, s.src, low, high)]
	w.sort(mine, mine, s.spare[start:])
}

// takeSample fills sample from evenly spread places in keys, which is no shorter.
func takeSample[K Key](sample, keys []K) {
	step := len(keys) / len(sample)
	step -= 1 - step%2 // an odd step does not fall in with patterns, or cache sets, that repeat at a power of two
	for i := range sample {
		sample[i] = keys[i*step]
	}
}
