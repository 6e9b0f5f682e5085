package sample

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// maxTime keeps sums and squares of times finite. In nanoseconds it is 31 years.
const maxTime = 1e18

// A notation reads the numbers of one table. Alone, "2,174" may be 2.174 or
// 2174; the table's other numbers usually tell which.
type notation struct {
	delimiter rune
	decimal   byte // '.' or ','; 0 until a number has shown it
	doubts    []doubt
}

// A doubt is a number like 2,174, whose mark may be a decimal or a grouping one. It is
// read as decimal for now, and revise gets its other value if the table shows otherwise.
type doubt struct {
	line   int
	text   string
	mark   byte
	revise func(grouped float64)
}

var numberSyntax = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\+?(\d*|[1-9]\d{0,2}(?:([.,' ])\d{2,3})*([.,' ])\d{3})(?:([.,])(\d*))?([eE][-+]?\d{1,3})?$`)
})

var groupSpaces = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer("\u00a0", " ", "\u202f", " ", "\u2009", " ", "\u2019", "'")
})

// standard rewrites a number as strconv reads it. Where its one mark may be
// either a decimal or a grouping mark, it is taken as decimal and returned.
func (n *notation) standard(text string) (number string, doubtful byte, err error) {
	if unsigned := strings.TrimLeft(text, "-\u2212"); unsigned != text && startsWithDigit(strings.TrimLeft(unsigned, ".,")) {
		return "", 0, errors.New("is negative")
	}
	m := numberSyntax().FindStringSubmatch(groupSpaces().Replace(text))
	if m == nil || m[1]+m[5] == "" || (m[2] != "" && m[2] != m[3]) || (m[3] != "" && m[3] == m[4]) {
		return "", 0, errors.New("is not a number")
	}
	whole, group, mark, fraction, exponent := m[1], m[3], m[4], m[5], m[6]
	var shown byte
	switch {
	case group == "" && mark != "" && exponent == "" && couldBeGrouped(whole, fraction):
		if n.decimal == 0 && (mark != "." || n.delimiter != ',') {
			return whole + "." + fraction, mark[0], nil
		}
		if n.decimal != 0 && n.decimal != mark[0] {
			return whole + fraction, 0, nil
		}
		shown = mark[0]
	case mark != "":
		shown = mark[0]
	case group == ".":
		shown = ','
	case group == ",":
		shown = '.'
	}
	if err := n.learn(shown); err != nil {
		return "", 0, err
	}
	if group != "" {
		whole = strings.ReplaceAll(whole, group, "")
	}
	return "0" + whole + "." + fraction + "0" + exponent, 0, nil
}

func couldBeGrouped(whole, fraction string) bool {
	return len(fraction) == 3 && len(whole) >= 1 && len(whole) <= 3 && whole[0] != '0'
}

func (n *notation) learn(decimal byte) error {
	if decimal == 0 || decimal == n.decimal {
		return nil
	}
	if n.decimal != 0 {
		return fmt.Errorf("does not fit the numbers above it, whose decimal mark is %q", n.decimal)
	}
	n.decimal = decimal
	return nil
}

// measure reads a quantity that may have decimals. If it returns a doubtful
// mark, the caller must add a doubt to n.
func (n *notation) measure(text string) (value float64, doubtful byte, err error) {
	if whole, ok := smallInteger(text); ok {
		return float64(whole), 0, nil
	}
	if mark := strings.IndexByte(text, n.decimal); n.decimal == 0 || mark < 0 || !isDigits(text[:mark]) || !isDigits(text[mark+1:]) {
		text, doubtful, err = n.standard(text)
		if err != nil {
			return 0, 0, err
		}
	} else if n.decimal == ',' {
		text = text[:mark] + "." + text[mark+1:]
	}
	value, err = strconv.ParseFloat(text, 64)
	if err != nil || value > maxTime {
		return 0, 0, fmt.Errorf("is above the limit of %.0e", maxTime)
	}
	return value, doubtful, nil
}

// count reads a whole number from least to most, exactly.
func (n *notation) count(text string, least, most uint64) (uint64, error) {
	value, err := strconv.ParseUint(text, 10, 64)
	if err != nil {
		value, err = n.spelledCount(text, most)
		if err != nil {
			return 0, err
		}
	}
	switch {
	case value < least:
		return 0, fmt.Errorf("must be at least %d", least)
	case value > most:
		return 0, aboveLimit(most)
	}
	return value, nil
}

// spelledCount reads forms such as 32400.0, 1.2E+07 and 32,400.
func (n *notation) spelledCount(text string, most uint64) (uint64, error) {
	number, doubtful, err := n.standard(text)
	if err != nil {
		return 0, err
	}
	if doubtful != 0 {
		// A count has no fraction, so the mark groups digits, unless they are all 0.
		if strings.HasSuffix(number, ".000") {
			return 0, errAmbiguous
		}
		number, n.decimal = strings.Replace(number, ".", "", 1), '.'+','-doubtful
	}
	const mostDigits = 64 // keeps the exact arithmetic cheap
	if len(number) > mostDigits {
		return 0, aboveLimit(most)
	}
	exact, _ := new(big.Rat).SetString(number)
	switch {
	case !exact.IsInt():
		return 0, errors.New("is not a whole number")
	case !exact.Num().IsUint64():
		return 0, aboveLimit(most)
	}
	return exact.Num().Uint64(), nil
}

func aboveLimit(most uint64) error { return fmt.Errorf("is above the limit of %d", most) }

var errAmbiguous = errors.New("is ambiguous: its mark may be a decimal one or may group thousands; save numbers without grouping, and with a decimal point")

// settle decides the doubts at the end of a table, and returns the line of one
// that stays ambiguous. Where no number has shown the decimal mark, it is taken
// to be likely, and any other mark is an error.
func (n *notation) settle(likely byte) (line int, err error) {
	for _, d := range n.doubts {
		switch {
		case d.mark == cmp.Or(n.decimal, likely):
		case n.decimal == 0:
			return d.line, fmt.Errorf("%s %w", Quote(d.text), errAmbiguous)
		default:
			grouped, _ := smallInteger(strings.NewReplacer(string(d.mark), "", "+", "").Replace(d.text))
			d.revise(float64(grouped))
		}
	}
	return 0, nil
}

// likelyDecimal is the decimal mark that the numbers show. Where none does, it is the
// comma in a file of semicolons, and the point in any other.
func (n *notation) likelyDecimal() byte {
	if n.delimiter == ';' {
		return cmp.Or(n.decimal, ',')
	}
	return cmp.Or(n.decimal, '.')
}

const exactDigits = 15

// smallInteger reads plain digits that a float64 holds exactly: nearly every cell of a real file.
func smallInteger(text string) (value uint64, ok bool) {
	if len(text) == 0 || len(text) > exactDigits {
		return 0, false
	}
	for i := range len(text) {
		digit := text[i] - '0'
		if digit > 9 {
			return 0, false
		}
		value = value*10 + uint64(digit)
	}
	return value, true
}

func isDigits(text string) bool {
	for i := range len(text) {
		if text[i]-'0' > 9 {
			return false
		}
	}
	return text != ""
}

func startsWithDigit(text string) bool { return text != "" && isDigits(text[:1]) }

// absent reports whether a numeric cell is empty. R writes NA for that.
func absent(text string) bool { return text == "" || text == "NA" }

var notRecorded = math.NaN()
