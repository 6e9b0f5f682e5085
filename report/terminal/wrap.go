package terminal

import (
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"

	"vkperf/collect/sample"
)

// Width is the number of columns that the output keeps within.
const Width = 100

// cellWidths measures text the same way in every locale.
var cellWidths = &runewidth.Condition{StrictEmojiNeutral: true}

func widthOf(text string) int { return cellWidths.StringWidth(text) }

// oneLine makes text safe in a terminal, whether or not it came through a document.
func oneLine(text string) string { return sample.Printable(text) }

// wrap breaks a line at spaces, and within a word only where that is too long.
func wrap(text string, width int) []string {
	if widthOf(text) <= width {
		return []string{text}
	}
	var lines []string
	words := strings.TrimLeft(text, " ")
	line, gap := text[:min(len(text)-len(words), width/2)], ""
	for _, word := range unbreakable(words) {
		if gap != "" && widthOf(line+gap+word) > width {
			lines, line, gap = append(lines, line), "", ""
		}
		pieces := strings.Split(cellWidths.Wrap(line+gap+word, width), "\n")
		lines, line, gap = append(lines, pieces[:len(pieces)-1]...), pieces[len(pieces)-1], " "
	}
	return append(lines, line)
}

// unbreakable splits text into words, and keeps a time with its unit.
func unbreakable(text string) []string {
	var words []string
	for word := range strings.FieldsSeq(text) {
		if len(words) > 0 && slices.Contains([]string{"ps", "ns", "µs", "ms", "s"}, strings.TrimRight(word, ".,;)")) {
			words[len(words)-1] += " " + word
		} else {
			words = append(words, word)
		}
	}
	return words
}

// Paragraph returns text wrapped for a terminal and safe in one. Its first line
// begins with lead, and the rest are indented as far.
func Paragraph(lead, text string) string {
	width := widthOf(lead)
	return lead + strings.Join(wrap(oneLine(text), Width-width), "\n"+strings.Repeat(" ", width)) + "\n"
}
