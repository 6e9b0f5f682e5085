package sample

import (
	"math"
	"slices"
	"strings"
)

const cutShort = "the last row is cut short and was dropped"

// expectsCut reports whether a row with no line end must have lost it: the
// gzip data stops early, or collect, which ends every line, never finished.
func (f *file) expectsCut() bool {
	runs := f.table.runs
	return f.source.cutOff() || (len(runs) > 0 && runs[len(runs)-1].incomplete())
}

// lostItsEnd judges a last row that has every cell and no line end. Editors
// save whole files that way, but a cut in the last cell looks the same.
func (f *file) lostItsEnd(fields []string, row *cells) bool {
	at := slices.Index(f.table.header.index[:], len(fields)-1)
	if at < 0 {
		return false // the last column is one that is ignored
	}
	last := column(at)
	if fact, _ := isFact(row); fact && row[colName] == FactFinished && !f.source.cutOff() {
		return false
	} else if !fact && last == colValue {
		return false
	}
	if f.expectsCut() {
		return true
	}
	series := f.table.knownSeries(row)
	if i := slices.Index(timeColumns[:], last); series != nil && i >= 0 {
		return f.isStump(row[last], series, i)
	}
	if series == nil || last > colRound {
		f.warn(f.line, "the last row has no line end; if the file was cut off, remove the row")
	}
	return false
}

// isStump reports whether a time has lost digits, each of which makes it ten
// times smaller than the others of its series.
func (f *file) isStump(text string, series *Series, time int) bool {
	least := math.Inf(1)
	for i := range series.Points {
		least = min(least, *series.Points[i].times()[time])
	}
	if text = strings.TrimSpace(text); text == "" {
		return !math.IsNaN(least)
	}
	value, doubtful, err := f.table.notation.measure(text)
	return err == nil && doubtful == 0 && value < least/5
}

// cutFrom finds h glued to the end of a row, as cat leaves it after a file with
// no last line end, and returns that row.
func (h *header) cutFrom(fields []string) (before []string, found bool) {
	joint := len(fields) - len(h.headings)
	if joint < 0 || joint >= len(h.headings) || !slices.Equal(fields[joint+1:], h.headings[1:]) {
		return nil, false
	}
	rest, found := strings.CutSuffix(fields[joint], h.headings[0])
	before = append(slices.Clone(fields[:joint]), strings.TrimSuffix(rest, byteOrderMark))
	return before, found && !isBlank(before)
}
