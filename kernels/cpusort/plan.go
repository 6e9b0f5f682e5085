package cpusort

import "math/bits"

const (
	// One core sorts up to these sizes faster without splitting them first.
	quickBytes = 16 << 20
	radixBytes = 512 << 10

	// A bucket and its spare should fit a core's second-level cache.
	bucketBytes = 64 << 10
	// Several buckets a worker even out their loads.
	bucketsPerWorker = 16
	keysPerSplitter  = 4096

	// Every picker reads the whole input, so picking pays only while the
	// input is in their caches, or they are few.
	pickBytes     = 1 << 20
	pickAllBytes  = 16 << 20
	maxPickers    = 32
	keysPerPicker = 512
)

// A plan says how a count of keys is shared out.
type plan struct {
	active    int // the workers that have work
	splitBits int // a split makes 2^splitBits buckets; 0 for no split
	ownKeys   int // each active worker's own room: a bucket's spare, or a picker's sample
}

func newPlan(count, keyBytes, workers int) plan {
	bytes := count * keyBytes
	pickers := min(workers, maxPickers, count/keysPerPicker)
	if hasVectors && pickers > 1 && bytes <= max(pickBytes, pickAllBytes/workers) {
		return plan{active: pickers, ownKeys: min(count/16, 128*pickers)}
	}
	active := max(min(workers, count/keysPerSplitter), 1)
	if active == 1 && (bytes <= radixBytes || hasVectors && bytes <= quickBytes) {
		return plan{active: 1}
	}
	buckets := min(max(bytes/bucketBytes, active*bucketsPerWorker), maxBuckets)
	splitBits := bits.Len(uint(buckets - 1))
	return plan{active: active, splitBits: splitBits, ownKeys: 2 * count >> splitBits}
}
