package file

import (
	"math"

	"github.com/pelletier/go-toml/v2/unstable"
)

// A tolerance says how far a value may be from the right one.
type tolerance struct {
	line               int
	relative, absolute float64
	ulps               uint64
}

func (r *reader) tolerance(v *value) *tolerance {
	if !r.is(v, "a table, such as { relative = 1e-5, absolute = 1e-9 }", unstable.Table) {
		return nil
	}
	r.table(v, "relative", "absolute", "ulps")
	t := &tolerance{line: v.line, relative: r.number(v.get("relative")), absolute: r.number(v.get("absolute")), ulps: r.whole(v.get("ulps"), 0, math.MaxInt64)}
	if t.relative >= 1 {
		r.fail(v, "a relative tolerance of %g would pass an output of zeros: give a fraction, such as 1e-5", t.relative)
	}
	return t
}

// near holds for no NaN and no infinity, so an infinity passes only when it is identical.
func (t *tolerance) near(e element, want, got []byte) bool {
	x, a, b := e.number(want), e.rank(want), e.rank(got)
	steps := max(a, b) - min(a, b)
	gap := float64(steps)
	if e.isFloat() {
		gap = math.Abs(e.number(got) - x)
	}
	return gap <= math.MaxFloat64 && (steps <= t.ulps || gap <= t.absolute+t.relative*math.Abs(x))
}
