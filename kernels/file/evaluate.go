package file

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"

	"vkperf/gpu/abi"
)

// tooLarge is a mistake at a size that the file lists, and skips any other.
type tooLarge struct{ error }

func (e tooLarge) Unwrap() error { return e.error }

// An evaluator works out expressions for one case, and keeps the first mistake.
type evaluator struct {
	variables variables
	err       error
}

func (v *evaluator) fail(err error) {
	if v.err == nil {
		v.err = err
	}
}

func (v *evaluator) mistake(e expression, format string, args ...any) error {
	var where []string
	for _, name := range slices.Compact(slices.Sorted(slices.Values(e.uses))) {
		where = append(where, name+" = "+v.variables[name])
	}
	subject := fmt.Sprintf("%s %q", e.key, e.text)
	if where != nil {
		subject = fmt.Sprintf("at %s, %s", strings.Join(where, " and "), subject)
	}
	return mistakeAt(e.line, "%s %s", subject, fmt.Sprintf(format, args...))
}

func (v *evaluator) exact(e expression) *big.Rat {
	for _, name := range e.uses {
		if v.variables[name] == "" {
			v.fail(mistakeAt(e.line, `%s %q: %s is a side of a frame: give sizes such as "1920x1080"`, e.key, e.text, name))
		}
	}
	x := e.term(v.variables)
	if x == nil {
		v.fail(v.mistake(e, "divides by zero"))
		return new(big.Rat)
	}
	return x
}

func (v *evaluator) whole(e expression, least, most int64) int64 {
	return v.integer(e, big.NewInt(least), big.NewInt(most)).Int64()
}

func (v *evaluator) integer(e expression, least, most *big.Int) *big.Int {
	switch x := v.exact(e); {
	case e.cast.isFloat():
		v.fail(v.mistake(e, "must be a whole number: float() is for push and values"))
	case x.Cmp(new(big.Rat).SetInt(most)) > 0:
		v.fail(tooLarge{v.mistake(e, "is %s, over the limit of %d", x.FloatString(0), most)})
	case !x.IsInt():
		v.fail(v.mistake(e, "is %s: round it with ceil() or floor(), or set granule to a size that divides evenly", x.RatString()))
	case x.Num().Cmp(least) < 0:
		v.fail(v.mistake(e, "is %s, and must be at least %d", x.RatString(), least))
	default:
		return x.Num()
	}
	return least
}

// word gives the bits of an int32, a uint32 or a float.
func (v *evaluator) word(e expression) uint32 {
	if e.cast.bytes != 0 && e.cast.bytes != 4 {
		v.fail(v.mistake(e, "is not 4 bytes, as each value of push is: give it by its name under [values]"))
	}
	if e.cast.isFloat() {
		return uint32(v.bits(e, e.cast))
	}
	return uint32(v.whole(e, math.MinInt32, math.MaxUint32))
}

// bits gives an expression's value in a type, which must be able to hold it.
func (v *evaluator) bits(e expression, as element) uint64 {
	if as.isFloat() {
		x, _ := v.exact(e).Float64()
		bits := as.bitsOf(x)
		if math.IsInf(as.numberOf(bits), 0) {
			v.fail(tooLarge{v.mistake(e, "is too large for %s", as)})
		}
		return bits
	}
	least, most := new(big.Int), new(big.Int).SetUint64(as.mask())
	switch as.class {
	case abi.Signed:
		most.Rsh(most, 1)
		least.Not(most)
	case abi.Bool:
		most.SetInt64(1)
	}
	e.key += " (" + as.String() + ")"
	n := v.integer(e, least, most)
	if n.Sign() < 0 {
		return uint64(n.Int64()) & as.mask()
	}
	return n.Uint64()
}
