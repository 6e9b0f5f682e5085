package cpusort

import (
	"math"
	"math/bits"
)

// Splitting.
const (
	// A split's cost for each key grows with its buckets, and hardly falls below this many.
	minBuckets = 64
	// Several buckets a worker even out their loads.
	bucketsPerWorker = 8
	// A worker needs this much input to repay its meetings, and this much of
	// each bucket to have its cache lines mostly to itself.
	keysPerSplitter = 4096
	bytesPerPiece   = 128
)

// Picking. Every picker reads the whole input, which pays while that stays in
// their own caches, or while they are few.
const (
	pickEachBytes = 1 << 20
	pickAllBytes  = 16 << 20
	maxPickers    = 32
	keysPerPicker = 512
)

// A plan says how a count of keys is shared out.
type plan struct {
	active    int // the workers that have work
	splitBits int // a split makes 2^splitBits buckets; 0 for no split
	ownKeys   int // each active worker's own room: a bucket's spare, or a picker's sample and its spare
}

func newPlan(count, keyBytes, workers int) plan {
	bytes := count * keyBytes
	pickers := min(workers, maxPickers, count/keysPerPicker)
	if hasVectors && pickers > 1 && bytes <= max(pickEachBytes, pickAllBytes/workers) {
		return plan{active: pickers, ownKeys: min(count/16, 128*pickers)}
	}

	// What one core sorts faster without a split, and the bucket that it likes best.
	wholeBytes, bucketBytes := 1<<20, 256<<10
	if hasVectors {
		wholeBytes, bucketBytes = 4<<20, 2<<20
	}
	uncrowded := int(math.Sqrt(float64(bytes / (bucketsPerWorker * bytesPerPiece))))
	active := max(min(workers, count/keysPerSplitter, uncrowded), 1)
	if active == 1 && bytes <= wholeBytes {
		return plan{active: 1}
	}
	buckets := min(max(bytes/bucketBytes, active*bucketsPerWorker, minBuckets), maxBuckets)
	splitBits := bits.Len(uint(buckets - 1))
	return plan{active: active, splitBits: splitBits, ownKeys: 2 * count >> splitBits}
}
