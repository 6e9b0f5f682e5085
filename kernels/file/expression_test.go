package file

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func evaluate(text string, n uint64) (int64, error) {
	e, err := parseExpression(text, []string{"n"})
	if err != nil {
		return 0, err
	}
	v := evaluator{variables: variables{"n": itoa(n)}}
	return v.whole(e, math.MinInt64, math.MaxInt64), v.err
}

func TestExpressionsAreExact(t *testing.T) {
	for _, c := range []struct {
		text string
		n    uint64
		want int64
	}{
		{"64 * n", 1 << 31, 1 << 37},
		{"16 * n + 3", 1<<32 + 1, 1<<36 + 19},
		{"ceil((n + 1) / 32)", 1 << 62, 1<<57 + 1},
		{"n * n / n", 1 << 62, 1 << 62},
		{"n / 3 * 3", 10, 10},
		{"1.5 * n", 10, 15},
		{"0.1 * n", 30, 3},
		{"2 + 3 * -n", 4, -10},
		{"10 - 3 - n", 2, 5},
		{"max(1, min(n % 7, 0x10)) + 1_000", 12, 1005},
		{"floor(-n / 2) + ceil(-n / 2)", 3, -3},
	} {
		if got, err := evaluate(c.text, c.n); err != nil || got != c.want {
			t.Errorf("%s at %d: got %d, %v; want %d", c.text, c.n, got, err, c.want)
		}
	}
}

func TestExpressionsAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"(n + 31) / 32":                 "is 17/16: round it",
		"n // 2":                        "use numbers",
		"n /* 2 */":                     "use numbers",
		"n << 2":                        "use numbers",
		"n ^ 2":                         "use numbers",
		"n ** 2":                        "use numbers",
		"64n":                           "use numbers",
		"1,024 * n":                     "use numbers",
		"min(n)":                        "use numbers",
		"2 * float(n)":                  "use numbers",
		"float(n)":                      "is for push",
		"010":                           "plain number",
		"1e999999":                      "plain number",
		"'a'":                           "plain number",
		"N":                             "N is unknown",
		"1 / (n - 3)":                   "divides by zero",
		"1 + 1 % (n - 3)":               "divides by zero",
		strings.Repeat("(", 300) + "n)": "at most 200",
	} {
		if got, err := evaluate(text, 3); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %d, %v; want an error with %q", text, got, err, want)
		}
	}
	_, err := evaluate("4 * n", 1<<62)
	if _, ok := errors.AsType[tooLarge](err); !ok || !strings.Contains(err.Error(), "is 18446744073709551616, over the limit") {
		t.Errorf("an overflow gave %v", err)
	}
}

func TestRoundingAgreesWithIntegers(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n, d := rapid.Int64Range(1, 1<<62).Draw(t, "n"), rapid.Int64Range(1, 1<<40).Draw(t, "d")
		for text, want := range map[string]int64{"ceil(n / %d)": (n + d - 1) / d, "floor(n / %d)": n / d, "n %% %d": n % d} {
			if got, err := evaluate(fmt.Sprintf(text, d), uint64(n)); err != nil || got != want {
				t.Fatalf("%s: got %d, %v; want %d", text, got, err, want)
			}
		}
	})
}
