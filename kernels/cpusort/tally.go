package cpusort

const (
	slotBits    = 11
	maxDistinct = 1 << slotBits / 4
	// Fewer keys than this for each worker do not repay the look for repeats.
	keysPerTally = 2048
)

// A tally is a hash table that counts the copies of a few distinct keys.
type tally[K Key] struct {
	slots    [1 << slotBits]slot[K]
	used     [maxDistinct]*slot[K]
	distinct int
	full     bool // a key had no room, so the counts are incomplete

	sorted, spare [maxDistinct]K
}

// A slot is free while it has no copies.
type slot[K Key] struct {
	key    K
	copies int
}

// home is the first slot to try for a key. The multiplier is any odd number with well-mixed bits.
func home(key uint64) uint64 { return key * 0xd6e8feb86659fd93 >> (64 - slotBits) }

// find returns key's slot, or the free one that it would take.
func (t *tally[K]) find(key K) *slot[K] {
	for i := home(uint64(key)); ; i++ {
		if s := &t.slots[i%(1<<slotBits)]; s.key == key || s.copies == 0 {
			return s
		}
	}
}

func (t *tally[K]) add(key K, copies int) {
	s := t.find(key)
	if s.copies == 0 {
		if t.distinct == maxDistinct {
			t.full = true
			return
		}
		s.key, t.used[t.distinct] = key, s
		t.distinct++
	}
	s.copies += copies
}

// count forgets all that the tally held, and counts keys.
func (t *tally[K]) count(keys []K) {
	for _, s := range t.used[:t.distinct] {
		*s = slot[K]{}
	}
	t.distinct, t.full = 0, false
	for !t.full {
		keys = keys[t.countKnown(keys):]
		if len(keys) == 0 {
			return
		}
		t.add(keys[0], 1)
		keys = keys[1:]
	}
}

// countKnown counts keys up to the first that is not yet in its home
// slot, and returns its index.
//
//go:noinline
func (t *tally[K]) countKnown(keys []K) int {
	for i, key := range keys {
		s := &t.slots[home(uint64(key))]
		if s.key != key || s.copies == 0 {
			return i
		}
		s.copies++
	}
	return len(keys)
}

// repeatsOften says whether a sample of keys looks as if few are distinct.
func repeatsOften[K Key](keys []K) bool {
	var sample [64]K
	takeSample(sample[:], keys)
	var seen [1 << slotBits / 64]uint64
	repeats := uint64(0)
	for _, key := range sample {
		i := home(uint64(key))
		repeats += seen[i/64] >> (i % 64) & 1
		seen[i/64] |= 1 << (i % 64)
	}
	return repeats > 5
}

// fillIfFew finishes the sort by counting if few keys are distinct, and gives
// every worker the same answer.
func (s *Sorter[K]) fillIfFew(worker int, meet func()) bool {
	// Partitions separate a few narrow keys faster than one core can count them.
	partitionsWin := hasVectors && keyBytes[K]() == 4 && s.active == 1 && len(s.src) < spreadKeys[K]()
	if partitionsWin || len(s.src) < keysPerTally*s.active || !repeatsOften(s.src) {
		return false
	}
	from, to := s.part(len(s.src), worker)
	if worker < s.active {
		s.workspaces[worker].tally.count(s.src[from:to])
	}
	meet()
	if worker == 0 {
		s.mergeTallies()
	}
	meet()
	total := &s.workspaces[0].tally
	few := !total.full
	if few {
		start := 0
		for _, key := range total.sorted[:total.distinct] {
			end := start + total.find(key).copies
			if start < to && end > from {
				fill(s.dst[max(start, from):min(end, to)], key)
			}
			start = end
		}
	}
	meet()
	return few
}

// mergeTallies adds every worker's tally to the first's, and sorts its keys.
func (s *Sorter[K]) mergeTallies() {
	first := &s.workspaces[0]
	total := &first.tally
	for i := 1; i < s.active && !total.full; i++ {
		other := &s.workspaces[i].tally
		total.full = other.full
		for _, counted := range other.used[:other.distinct] {
			total.add(counted.key, counted.copies)
		}
	}
	keys := total.sorted[:total.distinct]
	for i := range keys {
		keys[i] = total.used[i].key
	}
	first.sort(keys, keys, total.spare[:])
}

// fill copies from a start that stays in the first-level cache, which is faster than storing key by key.
func fill[K Key](keys []K, key K) {
	done := min(len(keys), 16)
	for i := range keys[:done] {
		keys[i] = key
	}
	for done < len(keys) {
		done += copy(keys[done:], keys[:min(done, 1024)])
	}
}
