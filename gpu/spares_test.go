package gpu

import "testing"

func TestOnlySmallAllocationsOfOneKindAreUsedAgain(t *testing.T) {
	var (
		spares           Spares[Memory, int]
		device, borrower Cleanup
		made, freed      int
	)
	lend := func(kind Memory, bytes uint64) int {
		number, _ := spares.Lend(&device, &borrower, kind, bytes, func(owner *Cleanup, given uint64) (int, error) {
			if given < bytes {
				t.Errorf("%d bytes for %d", given, bytes)
			}
			made++
			owner.AddFunc(func() { freed++ })
			return made, nil
		})
		return number
	}
	if first, second := lend(Pinned, 100_000), lend(Pinned, 100_000); first == second {
		t.Error("one allocation was lent twice at once")
	}
	lend(Pinned, largestSpare+1)
	if borrower.Close() != nil || freed != 1 {
		t.Errorf("%d were freed with their borrower", freed)
	}
	if again, other := lend(Pinned, 70_000), lend(Mapped, 70_000); again > 2 || other != 4 {
		t.Errorf("got allocations %d and %d", again, other)
	}
	if borrower.Close() != nil || device.Close() != nil || freed != made {
		t.Errorf("%d of %d were freed", freed, made)
	}
}
