package sample

import (
	"math"
	"slices"
	"strings"
)

const cutShort = "the last row is cut short and was dropped"

// expectsCut reports whether the file is known to stop early: its gzip data is
// incomplete, or its last run never finished. A row with no line end was then cut.
func (f *file) expectsCut() bool {
	runs := f.table.runs
	return f.source.cutOff() || (len(runs) > 0 && runs[len(runs)-1].incomplete())
}

// lostItsEnd reports whether a last row that has every cell but no line end was
// cut inside its last cell. It may not have been, since editors save whole files that way.
func (f *file) lostItsEnd(fields []string, row *cells) bool {
	at := slices.Index(f.table.header.index[:], len(fields)-1)
	if at < 0 {
		return false // the last column is one that is ignored
	}
	last := column(at)
	fact, _ := isFact(row)
	if fact && row[colName] == FactFinished && !f.source.cutOff() {
		return false
	} else if !fact && last == colValue {
		return false
	}
	if f.expectsCut() {
		return true
	}
	var series *Series
	if !fact {
		series = f.table.earlierSeries(row)
	}
	if i := slices.Index(timeColumns[:], last); series != nil && i >= 0 {
		return f.lostDigits(row[last], series, i)
	}
	if series == nil || last > colRound {
		f.warn(f.line, "the last row has no line end; if the file was cut off, remove the row")
	}
	return false
}

// lostDigits reports whether a time was cut. Each lost digit makes it ten times
// smaller, so a time under a fifth of the least in its series is taken as cut.
func (f *file) lostDigits(text string, series *Series, time int) bool {
	least := math.Inf(1)
	for i := range series.Points {
		least = min(least, *series.Points[i].times()[time])
	}
	text = Trim(text)
	if text == "" {
		return !math.IsNaN(least)
	}
	value, doubtful, err := f.table.notation.measure(text)
	return err == nil && doubtful == 0 && value < least/5
}

// cutFrom splits a line that is a row followed directly by this header, and returns
// the row. cat makes such a line when the first file has no final line end.
func (h *header) cutFrom(fields []string) (before []string, found bool) {
	joint := len(fields) - len(h.headings)
	if joint < 0 || joint >= len(h.headings) || !slices.Equal(fields[joint+1:], h.headings[1:]) {
		return nil, false
	}
	rest, found := strings.CutSuffix(fields[joint], h.headings[0])
	before = append(slices.Clone(fields[:joint]), strings.TrimSuffix(rest, byteOrderMark))
	return before, found && !IsBlank(before)
}
