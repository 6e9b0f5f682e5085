package sample

import (
	"strings"
	"unicode"
)

// formulaStarts are the first characters that make a spreadsheet evaluate a
// cell, and the quote that guards them.
const formulaStarts = "=+-@'\t\r"

// GuardCell makes text safe as a CSV cell that a spreadsheet may open. Broken
// UTF-8, which the reader would refuse, becomes U+FFFD.
func GuardCell(text string) string {
	text = strings.ToValidUTF8(text, string(unicode.ReplacementChar))
	if text != "" && strings.IndexByte(formulaStarts, text[0]) >= 0 {
		return "'" + text
	}
	return text
}

// Printable makes text safe as one line in a terminal: control characters,
// direction overrides and broken UTF-8 become U+FFFD, line breaks and tabs a space.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\r' || r == '\t':
			return ' '
		case unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
