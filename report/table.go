package report

import (
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"

	"vkperf/collect/sample"
)

// TerminalWidth is the number of columns that terminal output keeps within.
const TerminalWidth = 100

// A Table is rows of text that can be written for a terminal, a spreadsheet or
// a Markdown page. Cells hold plain text, users' too: each writer makes it safe.
type Table struct {
	Columns []Column
	Rows    [][]string // each as long as Columns
}

// A Column is a table's heading.
type Column struct {
	Title  string
	Figure bool // aligned right and never wrapped; in CSV, a number in it stays a number
}

// TextColumn returns a column of words.
func TextColumn(title string) Column { return Column{Title: title} }

// FigureColumn returns a column of figures.
func FigureColumn(title string) Column { return Column{Title: title, Figure: true} }

// NewTable returns a table with no rows.
func NewTable(columns ...Column) *Table { return &Table{Columns: columns} }

// Add appends a row. Cells left off its end are empty.
func (t *Table) Add(cells ...string) {
	row := make([]string, len(t.Columns))
	copy(row, cells)
	t.Rows = append(t.Rows, row)
}

// Compact returns the table without the columns in which every cell is empty or Unknown.
func (t *Table) Compact() *Table {
	compact := &Table{Rows: make([][]string, len(t.Rows))}
	for i, column := range t.Columns {
		if slices.ContainsFunc(t.Rows, func(row []string) bool { return row[i] != "" && row[i] != Unknown }) {
			compact.Columns = append(compact.Columns, column)
			for r, row := range t.Rows {
				compact.Rows[r] = append(compact.Rows[r], row[i])
			}
		}
	}
	return compact
}

// cleaned returns the titles and then the rows, with each cell passed through clean.
func (t *Table) cleaned(clean func(cell string, column Column) string) [][]string {
	rows := make([][]string, 1+len(t.Rows))
	for i, column := range t.Columns {
		rows[0] = append(rows[0], clean(column.Title, column))
		for r, row := range t.Rows {
			rows[1+r] = append(rows[1+r], clean(row[i], column))
		}
	}
	return rows
}

// Markdown returns the table in GitHub's Markdown.
func (t *Table) Markdown() string {
	rows := t.cleaned(func(cell string, _ Column) string { return EscapeMarkdown(cell) })
	rule := make([]string, len(t.Columns))
	for i, column := range t.Columns {
		if rule[i] = "---"; column.Figure {
			rule[i] = "---:"
		}
	}
	var out strings.Builder
	for _, row := range slices.Insert(rows, 1, rule) {
		out.WriteString("| " + strings.Join(row, " | ") + " |\n")
	}
	return out.String()
}

// A word joiner, which has no width, keeps addresses and mentions from becoming links.
var markdownEscaper = strings.NewReplacer(
	`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "|", `\|`, "~", `\~`, "$", `\$`, "#", `\#`,
	"<", "&lt;", ">", "&gt;", "&", "&amp;", "@", "@&#8288;", "://", ":&#8288;//", "www.", "www&#8288;.")

// EscapeMarkdown makes text one line that Markdown shows as it is, in a cell or within a sentence.
func EscapeMarkdown(text string) string { return markdownEscaper.Replace(sample.Printable(text)) }

const (
	columnGap       = "  "
	narrowestColumn = 12 // words are not wrapped tighter than this
)

// Terminal returns the table in aligned columns, each line after indent. It
// wraps the widest columns of words to keep within TerminalWidth.
func (t *Table) Terminal(indent string) string {
	rows := t.cleaned(func(cell string, _ Column) string { return sample.Printable(cell) })
	if !slices.ContainsFunc(t.Columns, func(c Column) bool { return c.Title != "" }) {
		rows = rows[1:]
	}
	widths := t.fit(rows, TerminalWidth-len(indent))
	var out strings.Builder
	for _, row := range rows {
		cells, height := make([][]string, len(row)), 0
		for i, cell := range row {
			cells[i] = wrap(cell, widths[i])
			height = max(height, len(cells[i]))
		}
		for line := range height {
			padded := make([]string, len(cells))
			for i, lines := range cells {
				if line < len(lines) {
					padded[i] = lines[line]
				}
				if t.Columns[i].Figure {
					padded[i] = cellWidths.FillLeft(padded[i], widths[i])
				} else {
					padded[i] = cellWidths.FillRight(padded[i], widths[i])
				}
			}
			out.WriteString(strings.TrimRight(indent+strings.Join(padded, columnGap), " ") + "\n")
		}
	}
	return out.String()
}

// cellWidths measures text the same way in every locale.
var cellWidths = &runewidth.Condition{StrictEmojiNeutral: true}

// fit returns the columns' widths, with the widest columns of words narrowed until they all fit.
func (t *Table) fit(rows [][]string, room int) []int {
	widths := make([]int, len(t.Columns))
	room -= len(columnGap) * (len(widths) - 1)
	for i := range widths {
		for _, row := range rows {
			widths[i] = min(max(widths[i], cellWidths.StringWidth(row[i])), TerminalWidth)
		}
		room -= widths[i]
	}
	for ; room < 0; room++ {
		widest := -1
		for i, width := range widths {
			if !t.Columns[i].Figure && width > narrowestColumn && (widest < 0 || width > widths[widest]) {
				widest = i
			}
		}
		if widest < 0 {
			break
		}
		widths[widest]--
	}
	return widths
}

// wrap breaks a line at spaces, and within a word only where that is too long.
func wrap(text string, width int) []string {
	if cellWidths.StringWidth(text) <= width {
		return []string{text}
	}
	var lines []string
	words := strings.TrimLeft(text, " ")
	line, gap := text[:min(len(text)-len(words), width/2)], ""
	for _, word := range unbreakable(words) {
		if gap != "" && cellWidths.StringWidth(line+gap+word) > width {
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
	width := cellWidths.StringWidth(lead)
	return lead + strings.Join(wrap(sample.Printable(text), TerminalWidth-width), "\n"+strings.Repeat(" ", width)) + "\n"
}
