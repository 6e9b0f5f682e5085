package foreign

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"vkperf/collect/sample"
)

var (
	// rowLabel matches the heading of a column that numbers or annotates the rows.
	rowLabel = lazyRegexp(`^(run|trial|rep|repeat|repetition|iter|iteration|sample|round|seed|row)(id|no|number|index)?$|` +
		`^(id|no|idx|index|unnamed\d*|date|datetime|timestamp|notes?|comments?|remarks?|)$`)
	checkHeading = lazyRegexp(`verif|correct|valid|check|match|^(ok|pass|passed)$`)
	// faultHeading is that of a check whose "yes" means a wrong output.
	faultHeading = lazyRegexp(`mismatch|incorrect|invalid|wrong|^fail(ed|s|ure|ures)?$`)
	// statusHeading is that of a column whose "ok" may only mean that the row ran.
	statusHeading = lazyRegexp(`^(status|result|outcome)$`)
)

func isRowLabel(heading string) bool { return rowLabel().MatchString(sample.Plain(heading)) }

// firstTimeColumn is the first that plainly holds measurements: it has a unit of time, or fractions.
// It is 0 if there is none.
func (t *table) firstTimeColumn() int {
	for column, heading := range t.headings {
		numbers := *t.numbers // a copy, so that a column of something else teaches it nothing
		if hasUnit(heading) || !isSizeWord(heading) && slices.ContainsFunc(t.rows, func(r numberedRow) bool {
			_, err := sizeIn(r.cells[column], &numbers)
			return err != nil && isQuantity(r.cells[column])
		}) {
			return column
		}
	}
	return 0
}

// unitColumn is the one that holds only units of time, or -1.
func (t *table) unitColumn() int {
	for column := range t.headings {
		if !slices.ContainsFunc(t.rows, func(r numberedRow) bool { return UnitNs(r.cells[column]) == 0 }) {
			return column
		}
	}
	return -1
}

// sizeCandidates are the columns that have no unit of time. The likely ones are called a size, or
// hold whole numbers and stand before the times. The first such column is always likely.
func (t *table) sizeCandidates() []candidate {
	var all []candidate
	first := true
	for column, heading := range t.headings {
		if hasUnit(heading) {
			continue
		}
		c := candidate{at: column, key: heading, position: column + 1, least: math.MaxUint64}
		numbers, whole := *t.numbers, 0
		for _, row := range t.rows {
			if size, err := sizeIn(row.cells[column], &numbers); err == nil {
				c.least, c.most, whole = min(c.least, size), max(c.most, size), whole+1
			}
		}
		// pandas and R write the row's number, or else its size, under no heading.
		numbersRows := heading == "" && c.least <= 1 && c.most <= uint64(len(t.rows))
		couldBe := 2*whole > len(t.rows) && !numbersRows && (heading == "" || !isRowLabel(heading))
		c.unlikely = !isSizeWord(heading) && (!couldBe || !first && column >= t.firstTime)
		first = first && !couldBe
		all = append(all, c)
	}
	return all
}

// isCheck reports whether a column says if each row's output was right.
func (t *table) isCheck(column int) bool {
	heading := sample.Plain(t.headings[column])
	return (checkHeading().MatchString(heading) || faultHeading().MatchString(heading) || statusHeading().MatchString(heading)) &&
		!slices.ContainsFunc(t.rows, func(r numberedRow) bool { return !isMissing(r.cells[column]) && outcomeOf(r.cells[column]) == "" })
}

// verified gives what a row's checks say together, or "". One that fails decides.
func (t *table) verified(row numberedRow, checks []int) (outcome string) {
	for _, check := range checks {
		if outcome != sample.VerifiedFailed {
			outcome = cmp.Or(t.checked(row, check), outcome)
		}
	}
	return outcome
}

// checked gives what a check says of a row's output, or "".
func (t *table) checked(row numberedRow, column int) string {
	heading, cell := sample.Plain(t.headings[column]), sample.Plain(row.cells[column])
	opposite, isAnswer := map[string]string{"yes": "no", "no": "yes", "true": "false", "false": "true"}[cell]
	switch {
	case isAnswer && faultHeading().MatchString(heading):
		return outcomeOf(opposite)
	case statusHeading().MatchString(heading) && outcomeOf(cell) != sample.VerifiedFailed:
		return ""
	}
	return outcomeOf(cell)
}

func outcomeOf(cell string) string {
	switch sample.Plain(cell) {
	case "ok", "pass", "passed", "yes", "true", "correct", "match":
		return sample.VerifiedOK
	case "fail", "failed", "no", "false", "wrong", "incorrect", "mismatch":
		return sample.VerifiedFailed
	}
	return ""
}

// holdsTimes lets a few cells be unreadable, so that they get an error if the column is chosen.
func (t *table) holdsTimes(column int) bool {
	return slices.ContainsFunc(t.rows, func(r numberedRow) bool {
		number, _ := splitCell(r.cells[column])
		return sample.IsNumber(number)
	})
}

// isParam reports whether a column, such as dtype or threads, sorts the rows into series. One that
// has a single value, or a value of its own for each size, does not.
func (t *table) isParam(column, sizeColumn int) bool {
	if hasUnit(t.headings[column]) {
		return false
	}
	valueAt, sizeOf, recurs := map[uint64]string{}, map[string]uint64{}, map[string]bool{}
	variesAtASize, isText := false, true
	for i, row := range t.rows {
		value, size := row.cells[column], t.sizes[i]
		if earlier, seen := valueAt[size]; seen && earlier != value {
			variesAtASize = true
		}
		if earlier, seen := sizeOf[value]; seen && earlier != size {
			recurs[value] = true
		}
		valueAt[size], sizeOf[value] = value, size
		isText = isText && strings.IndexAny(strings.TrimLeft(value, "+-."), "0123456789") != 0
	}
	if isText {
		return variesAtASize || len(recurs) > 1
	}
	// Times also vary between the rows of a size, but they do not recur at the other sizes, and they come last.
	return variesAtASize && (column < max(sizeColumn, t.firstTime) || len(recurs) == len(sizeOf))
}

func hasUnit(heading string) bool {
	_, unitNs := splitHeading(heading)
	return unitNs != 0
}
