package kernels

import "sync/atomic"

// A Share does one worker's part of one execution. All workers call it at once,
// and meet returns when every one of them has reached it. The next execution
// begins once all have returned. It does not allocate.
type Share func(worker int, meet func())

// Split gives a worker its run of count units.
func Split(count uint64, worker, workers int) (first, n uint64) {
	w, each, extra := uint64(worker), count/uint64(workers), count%uint64(workers)
	first = w*each + min(w, extra)
	if w < extra {
		each++
	}
	return first, each
}

const (
	mostPieces    = 16       // of one worker's run
	smallestPiece = 32 << 10 // bytes: enough work to pay for claiming it
)

// ShareUnits shares out count independent units, whose data is bytes in all.
// prepare returns the work of n units from first.
//
// Each worker has a run of its own, which so stays in its cache. Cores differ in
// speed, though, by design or by what else runs on them, and the slowest would
// set the pace. So a worker that is done takes pieces from the ends of others' runs.
func ShareUnits(count, bytes uint64, workers int, prepare func(first, n uint64) func()) Share {
	pieces := int(min(max(bytes/uint64(workers)/smallestPiece, 1), mostPieces))
	if workers == 1 {
		pieces = 1
	}
	runs := make([]run, workers)
	for worker := range runs {
		start, length := Split(count, worker, workers)
		for piece := range pieces {
			if first, n := Split(length, piece, pieces); n > 0 {
				runs[worker].pieces = append(runs[worker].pieces, prepare(start+first, n))
			}
		}
	}
	if pieces == 1 {
		return func(worker int, _ func()) {
			for _, piece := range runs[worker].pieces {
				piece()
			}
		}
	}
	return func(worker int, _ func()) {
		own := &runs[worker]
		own.turn ^= 1
		own.claims[own.turn^1].Store(0)
		own.work(own.turn, fromFront)
		for step := 1; step < workers; step++ {
			runs[(worker+step)%workers].work(own.turn, fromBack)
		}
	}
}

// A run is one worker's pieces.
type run struct {
	pieces []func()
	turn   int
	// claims counts the pieces taken from each end. Executions use the two in turn,
	// so that the run of a worker that starts late is already open to the others.
	claims [2]atomic.Uint32
	_      [128]byte // each has cache lines of its own
}

// The two counts within a claim.
const (
	fromFront = 1
	fromBack  = 1 << 16
)

// work takes pieces from one end until none is left.
func (r *run) work(turn int, end uint32) {
	claims, count := &r.claims[turn], uint32(len(r.pieces))
	taken := func(claim uint32) uint32 { return claim%fromBack + claim/fromBack }
	for taken(claims.Load()) < count {
		switch claim := claims.Add(end); {
		case taken(claim) > count:
		case end == fromFront:
			r.pieces[claim%fromBack-1]()
		default:
			r.pieces[count-claim/fromBack]()
		}
	}
}
