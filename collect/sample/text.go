package sample

import (
	"errors"
	"strings"
	"unicode"
	"unicode/utf8"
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

// Trim removes the spaces around a cell, and the NULs with which C programs pad names.
func Trim(cell string) string {
	visible := func(b byte) bool { return b > ' ' && b < utf8.RuneSelf }
	if cell == "" || visible(cell[0]) && visible(cell[len(cell)-1]) {
		return cell
	}
	return strings.TrimFunc(cell, func(r rune) bool { return r == 0 || unicode.IsSpace(r) })
}

var errNotText = errors.New("this is not text in UTF-8, or in UTF-16 with a byte order mark")

// hasInnerNUL reports whether a NUL is followed by anything but the end of a cell.
// Binary data has such NULs, and so has UTF-16 that was read as bytes.
func hasInnerNUL(text string) bool {
	for {
		_, after, found := strings.Cut(text, "\x00")
		text = strings.TrimLeft(after, "\x00")
		if !found || text == "" {
			return false
		}
		if !strings.ContainsRune(Delimiters+" \"\r\n", rune(text[0])) {
			return true
		}
	}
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

// ShellWord quotes text, if need be, so that a POSIX shell takes it as one word.
func ShellWord(text string) string {
	const safe = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_@%+=:,./-"
	if text != "" && strings.Trim(text, safe) == "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
