package gpu

import "math/bits"

// Spares keeps small allocations that have been given up, by their kind. A driver
// takes far longer to make and free one than a small case takes to run.
type Spares[Kind comparable, Allocation any] struct {
	kept map[spareKey[Kind]][]Allocation
}

type spareKey[Kind comparable] struct {
	kind  Kind
	bytes uint64
}

const smallestSpare, largestSpare = 64 << 10, 2 << 20

// Lend gives an allocation of at least bytes until borrower closes. allocate
// makes a new one, and leaves its end to the owner that it is given.
func (s *Spares[Kind, Allocation]) Lend(device, borrower *Cleanup, kind Kind, bytes uint64,
	allocate func(owner *Cleanup, bytes uint64) (Allocation, error),
) (lent Allocation, err error) {
	if bytes > largestSpare {
		return allocate(borrower, bytes)
	}
	key := spareKey[Kind]{kind, 1 << bits.Len64(max(bytes, smallestSpare)-1)}
	if kept := s.kept[key]; len(kept) > 0 {
		lent, s.kept[key] = kept[len(kept)-1], kept[:len(kept)-1]
	} else {
		lent, err = allocate(device, key.bytes)
		if err != nil {
			return lent, err
		}
	}
	if s.kept == nil {
		s.kept = map[spareKey[Kind]][]Allocation{}
	}
	borrower.AddFunc(func() { s.kept[key] = append(s.kept[key], lent) })
	return lent, nil
}
