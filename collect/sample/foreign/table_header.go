package foreign

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/width"

	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

var (
	ruleCell  = lazyRegexp(`^[-=:+ ]*$`) // as under a header in Markdown
	lineEdges = lazyRegexp(`(?m)^[# \t]*[ \t]+|[ \t]+$`)
	wideGap   = lazyRegexp(`[ \t]{2,}`)
	jsonStart = lazyRegexp(`^[\s\[]*\{\s*"`)
	anyGap    = lazyRegexp(`[ \t]+`)
)

func isTable(opening string) bool {
	return !jsonStart().MatchString(opening) && findTable(opening) != nil
}

// findTable finds the header, and the delimiter that gives the most numbers below it.
// Only where no delimiter does are columns taken to be aligned with spaces.
func findTable(text string) *grid {
	text = width.Fold.String(text) // East Asian keyboards type full-width digits and brackets
	var best *grid
	most := 0
	for _, delimiter := range sample.Delimiters {
		if g, numbers := findHeader(text, delimiter); numbers > most {
			best, most = g, numbers
		}
	}
	if best != nil {
		return best
	}
	for _, gap := range []*regexp.Regexp{wideGap(), anyGap()} {
		tabbed := func(text string) string {
			return gap.ReplaceAllString(lineEdges().ReplaceAllStringFunc(text, strings.TrimSpace), "\t")
		}
		if g, _ := findHeader(tabbed(text[:min(len(text), 64<<10)]), '\t'); g != nil {
			g.text = tabbed(text)
			return g
		}
	}
	return nil
}

// findHeader looks for the first row with two numbers or more, and above it for a row of headings
// that is as wide. The header may be a comment, as NumPy writes it. numbers counts those in the row.
func findHeader(text string, delimiter rune) (_ *grid, numbers int) {
	var above []numberedRow
	for line, cells := range sample.Rows(text[:min(len(text), openingBytes)], delimiter) {
		if len(above) > maxTitleRows {
			break
		}
		numbers := len(lists.Filter(cells, isQuantity))
		if numbers < 2 || isComment(cells) {
			above = append(above, numberedRow{line, cells})
			continue
		}
		for _, commented := range []bool{false, true} {
			for i, row := range slices.Backward(above) {
				if isComment(row.cells) != commented || !couldHead(row.cells, cells) {
					continue
				}
				holdsUnits := slices.ContainsFunc(row.cells, isUnit) && !isSizeWord(row.cells[0])
				if i == 0 || !holdsUnits || !couldHead(above[i-1].cells, cells) {
					return newGrid(text, delimiter, row), numbers
				}
				g := newGrid(text, delimiter, above[i-1])
				g.units = row.cells
				return g, numbers
			}
		}
		above = append(above, numberedRow{line, cells})
	}
	return nil, 0
}

func couldHead(headings, row []string) bool {
	return len(headings) >= usedWidth(row) && usedWidth(headings) <= len(row) && len(lists.Filter(headings, func(h string) bool { return h != "" })) >= 2 &&
		!slices.ContainsFunc(headings, isQuantity) && !isRule(headings)
}

// usedWidth leaves out the empty cells at the end.
func usedWidth(row []string) int {
	n := len(row)
	for n > 0 && row[n-1] == "" {
		n--
	}
	return n
}

func isUnit(cell string) bool { return UnitNs(strings.Trim(cell, "()[]")) != 0 }

func isQuantity(cell string) bool {
	number, _ := splitCell(cell)
	return sample.IsNumber(number) || isSize(cell)
}

func isComment(row []string) bool {
	return strings.HasPrefix(row[0], "#") && row[0] != "#N/A" || strings.HasPrefix(row[0], "//")
}

func isRule(row []string) bool {
	return !slices.ContainsFunc(row, func(cell string) bool { return !ruleCell().MatchString(cell) })
}
