package sample

import "fmt"

// Limits on what is read, each far above real use.
const (
	maxRowBytes   = 1 << 20
	maxTitleLines = 100 // above the first header

	// Real samples shrink about 10 times under gzip, and one repeated row 300.
	maxExpansion  = 200
	freeExpansion = 32 << 20 // bytes that may unpack at any ratio
)

// A quota is how many more of something a Set may hold.
type quota struct {
	what        string
	limit, used int
}

func (q *quota) take(n int) error {
	if q.used += n; q.used > q.limit {
		return fmt.Errorf("more than the limit of %d %s", q.limit, q.what)
	}
	return nil
}

type quotas struct{ rows, series, facts quota }

func newQuotas() quotas {
	return quotas{
		rows:   quota{what: "rows", limit: 50_000_000},
		series: quota{what: "series", limit: 250_000},
		facts:  quota{what: "facts", limit: 1_000_000},
	}
}
