package cpusort

// copyIfOrdered finishes the sort if the input ascends or descends, and gives
// every worker the same answer. Other input costs it a few loads.
func (s *Sorter[K]) copyIfOrdered(worker int, meet func()) bool {
	const probes = 16
	count := len(s.src)
	if count <= probes {
		return false
	}
	descends := s.src[0] > s.src[count-1]
	for step, i := count/probes, 0; i+step < count; i += step {
		if a, b := s.src[i], s.src[i+step]; a != b && (a > b) != descends {
			return false
		}
	}

	meet() // another worker may still be in the last sort, whose parts were not these
	if worker < s.active {
		// Each part is compared with the key before it, too.
		from, to := s.part(count, worker)
		if descends {
			s.workspaces[worker].ordered = copyDescending(s.dst[count-to:count-from], s.src[from:to], s.src[max(from-1, 0)])
		} else {
			s.workspaces[worker].ordered = copyAscending(s.dst[from:to], s.src[from:to], s.src[max(from-1, 0)])
		}
	}
	meet()
	ordered := true
	for i := range s.workspaces {
		ordered = ordered && s.workspaces[i].ordered
	}
	return ordered
}

// copyAscending copies src to dst for as long as it ascends from previous, and
// says whether all of it did.
func copyAscending[K Key](dst, src []K, previous K) bool {
	for ; len(src) >= 4 && len(dst) >= 4; dst, src = dst[4:], src[4:] {
		a, b, c, d := src[0], src[1], src[2], src[3]
		if previous > a || a > b || b > c || c > d {
			return false
		}
		dst[0], dst[1], dst[2], dst[3], previous = a, b, c, d, d
	}
	for i, key := range src {
		if previous > key {
			return false
		}
		dst[i], previous = key, key
	}
	return true
}

// copyDescending is copyAscending's mirror, and fills dst from its end.
func copyDescending[K Key](dst, src []K, previous K) bool {
	for ; len(src) >= 4 && len(dst) >= 4; dst, src = dst[:len(dst)-4], src[4:] {
		a, b, c, d := src[0], src[1], src[2], src[3]
		if previous < a || a < b || b < c || c < d {
			return false
		}
		end := dst[len(dst)-4:]
		end[0], end[1], end[2], end[3], previous = d, c, b, a, d
	}
	for i, key := range src {
		if previous < key {
			return false
		}
		dst[len(dst)-1-i], previous = key, key
	}
	return true
}
