package foreign

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"vkperf/collect/sample"
)

// A table is one that a person made: a size, a time for each implementation, and whatever else they noted.
type table struct {
	*grid
	headings  []string
	rows      []numberedRow
	firstTime int      // see firstTimeColumn
	sizes     []uint64 // of each row
	titles    []int    // the lines among the rows that hold only text
	unitAt    int      // the column that names each row's unit of time, or -1
}

func (f *File) readTable(text string) error {
	t, err := f.newTable(findTable(text))
	if err != nil {
		return err
	}
	sizeColumns, err := f.readSizes(t)
	if err != nil {
		return err
	}
	var sizeNames []string
	var params, checks, timeColumns []int
	for column, heading := range t.headings {
		switch {
		case slices.Contains(sizeColumns, column):
			sizeNames = append(sizeNames, cmp.Or(heading, "the first column"))
		case heading == "" || isRowLabel(heading) || column == t.unitAt:
		case t.isCheck(column):
			checks = append(checks, column)
		case holdsNoTime(heading):
		case t.isParam(column, sizeColumns[0]):
			params = append(params, column)
		case t.holdsTimes(column):
			timeColumns = append(timeColumns, column)
		}
	}
	if line, repeats := t.titleBetweenRepeats(params); repeats {
		return f.errorAt(line, "this line seems to start another table, with the same sizes; give each table a file of its own, "+
			"or add a column that tells them apart, or start the line with # if the rows are repeats")
	}
	for _, column := range timeColumns {
		if err := f.addColumn(t, column, params, checks, strings.Join(sizeNames, " * ")); err != nil {
			return err
		}
	}
	return f.settle(t.grid)
}

// newTable gathers the rows of data, and refuses one that does not fit the header.
func (f *File) newTable(g *grid) (*table, error) {
	t := &table{grid: g, headings: slices.Clone(g.header)}
	for i, unit := range g.units[:min(len(g.units), len(t.headings))] {
		if isUnit(unit) && !hasUnit(t.headings[i]) {
			t.headings[i] += " " + unit
		}
	}
	t.headings[0] = strings.TrimLeft(t.headings[0], "#/ ")
	seen, plain := map[string]bool{}, map[string]bool{}
	for _, heading := range t.headings {
		if !utf8.ValidString(heading) {
			return nil, f.errorAt(g.headerLine, "the heading %s is not UTF-8; save the file as CSV UTF-8", sample.Quote(heading))
		}
		if hasUnit(heading) && seen[heading] && !holdsNoTime(heading) {
			return nil, f.errorAt(g.headerLine, "there are two columns called %s; give each its own name", sample.Quote(heading))
		}
		seen[heading], plain[sample.Plain(heading)] = true, true
	}
	if plain["backend"] && plain["workload"] && plain["hostns"] {
		return nil, fmt.Errorf("%s is a sample file already; give it to vkperf analyze or vkperf report", f.Name)
	}
	for line, cells := range g.rows() {
		switch {
		case isComment(cells) || isRule(cells) || slices.Equal(cells, g.units):
		case usedWidth(cells) == 1 && !isQuantity(cells[0]):
			f.note(line, "the line holds only text, and is left out")
			t.titles = append(t.titles, line)
		case len(cells) < usedWidth(g.header):
			return nil, f.errorAt(line, "the row has %d cells and the header %d; give every column a cell, even an empty one", len(cells), usedWidth(g.header))
		case usedWidth(cells) > len(g.header):
			return nil, f.errorAt(line, "the row has %d cells and the header %d; put quotes around a cell that holds %q", usedWidth(cells), len(g.header), g.delimiter)
		case len(t.rows) == maxTimings:
			return nil, f.errorAt(line, "%w", errTooMany)
		default:
			t.rows = append(t.rows, numberedRow{line, append(cells, make([]string, max(len(g.header)-len(cells), 0))...)})
		}
	}
	for column, heading := range t.headings {
		if hasUnit(heading) || isSizeWord(heading) { // so that a size of 1,000 in the first row is not ambiguous
			for _, row := range t.rows[:min(len(t.rows), maxTitleRows)] {
				t.numbers.Learn(row.cells[column])
			}
		}
	}
	t.firstTime, t.unitAt = t.firstTimeColumn(), t.unitColumn()
	return t, nil
}

// titleBetweenRepeats finds a line of text between two rows that would become samples of one series.
func (t *table) titleBetweenRepeats(params []int) (line int, found bool) {
	firstLine := map[string]int{}
	for i := 0; i < len(t.rows) && t.titles != nil; i++ {
		row, key := t.rows[i], fmt.Sprint(t.sizes[i])
		for _, column := range params {
			key += "\x00" + row.cells[column]
		}
		firstLine[key] = cmp.Or(firstLine[key], row.line)
		if next, _ := slices.BinarySearch(t.titles, firstLine[key]); next < len(t.titles) && t.titles[next] < row.line {
			return t.titles[next], true
		}
	}
	return 0, false
}

// readSizes fills in t.sizes, and gives the columns that they come from.
func (f *File) readSizes(t *table) ([]int, error) {
	chosen, err := f.chooseSize(t.sizeCandidates())
	if err == nil && len(chosen) == 0 {
		err = errors.New("no column holds sizes, which are whole numbers; call it size, or name it with --size")
	}
	if err != nil {
		return nil, f.errorAt(t.headerLine, "%w", err)
	}
	var columns []int
	t.sizes = slices.Repeat([]uint64{1}, len(t.rows))
	for _, c := range chosen {
		columns = append(columns, c.at)
		sizeOf := t.sizeReader(c.at)
		for i, row := range t.rows {
			factor, err := sizeOf(row.cells[c.at])
			if err != nil {
				return nil, f.errorAt(row.line, "the size %s %w; if the row is not a measurement, start it with #", sample.Quote(row.cells[c.at]), err)
			}
			t.sizes[i], err = multiplied(t.sizes[i], factor)
			if err != nil {
				return nil, f.errorAt(row.line, "%w", err)
			}
		}
	}
	return columns, nil
}

var (
	exponentHeading = lazyRegexp(`(?i)^(log[ _]?2|lg)([^a-z\d]|n|size|$)|[^a-z]log[ _]?2\)?$`)
	frameName       = lazyRegexp(`^[2458] ?[kK]$`)
)

// sizeReader reads the cells of a column of sizes, where its heading or its other cells may change what they mean.
func (t *table) sizeReader(column int) func(cell string) (uint64, error) {
	exponents := exponentHeading().MatchString(t.headings[column])
	frames := slices.ContainsFunc(t.rows, func(r numberedRow) bool { return product().MatchString(r.cells[column]) })
	return func(cell string) (uint64, error) {
		size, err := sizeIn(cell, t.numbers)
		switch {
		case frames && frameName().MatchString(cell):
			return 0, errors.New("is ambiguous among sizes such as 1920x1080: write its width and height")
		case err != nil || !exponents:
			return size, err
		case size >= 64:
			return 0, errors.New("is too large for a power of 2, which its heading says it is")
		}
		return 1 << size, nil
	}
}

func sizeIn(cell string, numbers *sample.Numbers) (uint64, error) {
	if size, ok := parseSize(cell); ok && !sample.IsNumber(cell) {
		return size, nil
	}
	return numbers.Count(cell)
}

func (f *File) addColumn(t *table, column int, params, checks []int, sizeFrom string) error {
	heading := t.headings[column]
	title, unitNs := splitHeading(heading)
	for i, row := range t.rows {
		verified := t.verified(row, checks)
		if isMissing(row.cells[column]) && verified != sample.VerifiedFailed { // a wrong output often has no time
			continue
		}
		parts := slices.Clip(title)
		for _, param := range params {
			parts = append(parts, namedPart(Setting, t.headings[param], row.cells[param]))
		}
		timing, err := f.add(parts)
		if err != nil {
			return err
		}
		number, ownUnitNs := splitCell(row.cells[column])
		timing.Size, timing.sizeFrom, timing.UnitNs = t.sizes[i], sizeFrom, cmp.Or(ownUnitNs, unitNs)
		if t.unitAt >= 0 {
			timing.UnitNs = cmp.Or(timing.UnitNs, UnitNs(row.cells[t.unitAt]))
		}
		timing.err = f.measure(t.grid, heading, number, row.line, &timing.Host)
		timing.Verified = verified
	}
	return nil
}
