package report

import (
	"fmt"
	"io"
	"strings"

	"vkperf/analyze/diff"
)

// Rows shown of a long table, unless all are asked for. They keep Markdown within a pull request's comment.
const (
	shownRows      = 25
	shownMinorRows = 10
)

// shown returns the rows of the part that are worth a screen, and a note on the rest.
func (p DiffPart) shown(all bool) (*Table, string) {
	table, most := p.Table, shownRows
	if p.Minor {
		most = shownMinorRows
	}
	// A note on a few more rows would be no shorter than they are.
	if all || len(table.Rows) <= most*2 {
		return table.Compact(), ""
	}
	first := &Table{Columns: table.Columns, Rows: table.Rows[:most]}
	return first.Compact(), fmt.Sprintf("%s more; --all shows them.", FormatCount(uint64(len(table.Rows)-most)))
}

// WriteDiffTerminal writes a comparison for a terminal, without its warnings. With all, no table is cut short.
func WriteDiffTerminal(w io.Writer, d *diff.Result, all bool) error {
	var out strings.Builder
	out.WriteString(Paragraph("", DiffSummary(d)) + Paragraph("", DiffTally(d)))
	for _, part := range DiffParts(d) {
		table, note := part.shown(all)
		out.WriteString("\n" + part.Title + "\n" + table.Terminal("  "))
		if note != "" {
			out.WriteString(Paragraph("  ", note))
		}
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// WriteDiffMarkdown writes a comparison for a pull request, with the minor tables folded.
func WriteDiffMarkdown(w io.Writer, d *diff.Result, all bool) error {
	var out strings.Builder
	fmt.Fprintf(&out, "## vkperf diff\n\n**%s**\n\n%s\n", EscapeMarkdown(DiffSummary(d)), EscapeMarkdown(DiffTally(d)))
	for _, part := range DiffParts(d) {
		table, note := part.shown(all)
		body := table.Markdown()
		if note != "" {
			body += "\n" + note + "\n"
		}
		if part.Minor {
			fmt.Fprintf(&out, "\n<details><summary>%s (%d)</summary>\n\n%s\n</details>\n", part.Title, len(part.Table.Rows), body)
		} else {
			fmt.Fprintf(&out, "\n### %s\n\n%s", part.Title, body)
		}
	}
	if len(d.Warnings) > 0 {
		out.WriteString("\n### Warnings\n\n")
	}
	for _, warning := range d.Warnings {
		fmt.Fprintf(&out, "- %s\n", EscapeMarkdown(warning.String()))
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// DiffTally counts the verdicts in a sentence.
func DiffTally(d *diff.Result) string {
	var counts []string
	for _, verdict := range diff.Directions {
		all, _ := d.Count(verdict)
		counts = append(counts, FormatCount(uint64(all))+" "+string(verdict))
	}
	return fmt.Sprintf("Of %s compared, at a threshold of %.4g%%: %s.",
		FormatSize(uint64(len(d.Changes)), "time"), 100*d.Options.Threshold, strings.Join(counts, ", "))
}
