//go:build linux

package native

import (
	"strings"
	"testing"
)

type libc struct {
	Abs     Func                                 `args:"1" c:"abs"`
	Strlen  func(text string) uintptr            `c:"strlen"`
	Strcmp  func(a, b string) error              `c:"strcmp"`
	Frexp   func(value float64) (float64, error) `c:"frexp"` // its exponent stands in for a status
	Missing func()                               `optional:"true"`
}

func bindLibc(tb testing.TB) *libc {
	library, err := Open("no-such-library.so", "libc.so.6")
	if err != nil {
		tb.Fatal(err)
	}
	c := new(libc)
	if err := Bind(Binder{Prefix: "c", Lookup: library.Lookup, Explain: func(int32) string { return "why" }}, c); err != nil {
		tb.Fatal(err)
	}
	return c
}

func TestEveryKindOfFieldIsBound(t *testing.T) {
	c := bindLibc(t)
	if c.Strlen("four") != 4 || c.Missing != nil || c.Strcmp("same", "same") != nil {
		t.Error("a plain call went wrong")
	}
	if err := c.Abs.With(Word(int32(-7))).Do(); StatusOf(err) != 7 || err.Error() != "abs: why (7)" {
		t.Errorf("a prepared call gave %v", err)
	}
	if err := c.Strcmp("a", "b"); err == nil || !strings.HasPrefix(err.Error(), "strcmp: why") {
		t.Errorf("a status gave %v", err)
	}
	if fraction, err := c.Frexp(12); fraction != 0.75 || StatusOf(err) != 4 {
		t.Errorf("a status through an argument gave %v and %v", fraction, err)
	}
	if err := Bind(Binder{Prefix: "c", Lookup: func(string) uintptr { return 0 }}, c); err == nil || !strings.Contains(err.Error(), "abs") {
		t.Errorf("a missing function gave %v", err)
	}
}

func BenchmarkPreparedCall(b *testing.B) {
	call := bindLibc(b).Abs.With(Word(0))
	for b.Loop() {
		call.Status()
	}
}
