package sample

import "fmt"

// Limits on what is read, each far above real use.
const (
	maxRowBytes   = 1 << 20
	maxTitleLines = 100 // above the first header
	maxWarnings   = 20  // of one kind

	// Real samples shrink about 10 times under gzip, and one repeated row 300.
	// The ratio is only checked past freeBytes or freeLines.
	maxExpansion = 200
	freeBytes    = 128 << 20
	freeLines    = 2_000_000
)

// A quota is how many more of something a Set may hold.
type quota struct {
	what        string
	limit, used int
}

func (q *quota) take(n int) error {
	q.used += n
	if q.used > q.limit {
		return q.exceeded()
	}
	return nil
}

func (q *quota) exceeded() error { return fmt.Errorf("more than the limit of %d %s", q.limit, q.what) }

type quotas struct{ rows, series, facts, runs, headers quota }

func newQuotas() quotas {
	return quotas{
		rows:    quota{what: "rows", limit: 50_000_000},
		series:  quota{what: "series", limit: 1_000_000},
		facts:   quota{what: "facts", limit: 2_000_000},
		runs:    quota{what: "runs", limit: 10_000},
		headers: quota{what: "headers", limit: 100_000},
	}
}
