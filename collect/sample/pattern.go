package sample

import (
	"bytes"
	"math"
	"slices"
	"strings"
)

// A pattern reads the rows that differ from a decoded one only in their whole numbers, as nearly
// all rows of a real file do. It compares the rest as bytes, which is several times as fast as splitting it.
type pattern struct {
	series *Series
	point  Point  // has the values of the columns that are empty
	text   []byte // the row without its numbers
	slots  []slot // none where no pattern can stand for the row
	fitted bool   // a later row has been read by it
}

// A slot is where a number stands in a pattern's text.
type slot struct {
	at     int
	column column
}

// follow makes the pattern that of the fields, which gave the series its last point.
func (p *pattern) follow(h *header, fields []string, series *Series) {
	*p = pattern{series: series, point: series.Points[len(series.Points)-1], text: p.text[:0], slots: p.slots[:0]}
	for i, field := range fields {
		if i > 0 {
			p.text = append(p.text, byte(h.delimiter))
		}
		switch number := slices.Index(h.index[colRound:colValue], i); {
		case number >= 0 && isDigits(field):
			p.slots = append(p.slots, slot{len(p.text), colRound + column(number)})
		case number >= 0 && !absent(field), strings.ContainsAny(field, "\"\r\n"):
			p.slots = p.slots[:0]
			return
		case strings.ContainsRune(field, h.delimiter):
			p.text = append(append(append(p.text, '"'), field...), '"')
		default:
			p.text = append(p.text, field...)
		}
	}
}

// match reads the row at the start of text into p.point. It returns its length with the line end, or 0 if it does not fit.
func (p *pattern) match(text []byte) int {
	at, compared := 0, 0
	for _, s := range p.slots {
		if !hasAt(text, at, p.text[compared:s.at]) {
			return 0
		}
		at, compared = at+s.at-compared, s.at
		start, value := at, int64(0)
		for ; at < len(text) && text[at]-'0' <= 9; at++ {
			value = value*10 + int64(text[at]-'0')
		}
		if at == start || at-start > exactDigits || !p.point.set(s.column, value) {
			return 0
		}
	}
	if !hasAt(text, at, p.text[compared:]) {
		return 0
	}
	at += len(p.text) - compared
	if at < len(text) && text[at] == '\r' {
		at++
	}
	if at == len(text) || text[at] != '\n' {
		return 0
	}
	return at + 1
}

func hasAt(text []byte, at int, want []byte) bool {
	if len(want) == 1 { // a call would cost more than the comparison
		return at < len(text) && text[at] == want[0]
	}
	return len(want) == 0 || bytes.HasPrefix(text[at:], want)
}

// set reports whether the value is in the column's range.
func (p *Point) set(c column, value int64) bool {
	switch c {
	case colRound:
		p.Round = int32(value)
		return value <= math.MaxInt32
	case colReps:
		p.Reps = uint32(value)
		return value >= 1 && value <= math.MaxUint32
	case colAtUs:
		p.AtUs = float64(value)
	case colHostNs:
		p.HostNs = float64(value)
	default:
		p.DeviceNs = float64(value)
	}
	return true
}

// takeAlike takes the buffered rows that fit the table's pattern. It leaves the first that does not, or that is past the limit, to the reader.
func (f *file) takeAlike() {
	t := f.table
	if len(t.pattern.slots) == 0 {
		return
	}
	ahead, taken, rows := f.rows.buffered(), 0, 0
	for most := f.quotas.rows.limit - f.quotas.rows.used; rows < most; rows++ {
		length := t.pattern.match(ahead[taken:])
		if length == 0 {
			break
		}
		t.addPoint(t.pattern.series, t.pattern.point)
		taken += length
	}
	if rows > 0 {
		t.pattern.fitted = true
		f.quotas.rows.used += rows
		f.line = f.rows.skip(taken, rows)
		f.source.rowStart = f.rows.offset()
	}
}
