package page

import (
	"cmp"
	"io"
	"strings"

	"vkperf/analyze/verdict"
	"vkperf/report"
)

// Markdown writes the report's first screen in GitHub's Markdown. An empty title means DefaultTitle.
func Markdown(w io.Writer, result *verdict.Result, title string) error {
	l := newLayout(result)
	parts := []string{"# " + report.EscapeMarkdown(cmp.Or(title, DefaultTitle))}
	if intro := l.intro(); intro != "" {
		parts = append(parts, "Measured: "+report.EscapeMarkdown(intro))
	}
	for _, b := range l.answer().finish().Blocks {
		parts = append(parts, b.markdown()...)
	}
	_, err := io.WriteString(w, report.Join("\n\n", parts...)+"\n")
	return err
}

// markdown returns the block's paragraphs.
func (b block) markdown() []string {
	var parts []string
	if b.Title != "" {
		parts = append(parts, "## "+report.EscapeMarkdown(b.Title))
	}
	for _, a := range b.Alerts {
		text := report.Join(" ", "> "+bold(a.Title), report.EscapeMarkdown(a.Text))
		for _, item := range a.Items {
			text += "\n> - " + report.Join(": ", bold(item.Name), report.EscapeMarkdown(item.Meaning))
		}
		parts = append(parts, text)
	}
	if b.Table != nil {
		var notes []string
		for _, n := range b.Table.Notes {
			notes = append(notes, "- <sup>"+n.Mark+"</sup> "+report.EscapeMarkdown(n.Text))
		}
		parts = append(parts, b.Table.markdown(), report.Join("\n", notes...))
	}
	var legend []string
	for _, l := range b.Legend {
		legend = append(legend, l.markdown())
	}
	return append(parts, report.Join(between, legend...), report.EscapeMarkdown(b.After))
}

func bold(text string) string {
	if text = strings.TrimSpace(report.EscapeMarkdown(text)); text == "" {
		return ""
	}
	return "**" + text + "**"
}

// markdown leaves out the columns that hold a chart.
func (t *table) markdown() string {
	rows := make([]string, 2+len(t.Rows))
	for i, c := range t.Columns {
		if len(c.Ticks) > 0 {
			continue
		}
		rows[0] += "| " + report.EscapeMarkdown(report.Join(", ", c.Title, c.Hint)) + " "
		rows[1] += "| --- "
		for r, row := range t.Rows {
			var texts []string
			for _, l := range row.Cells[i].Lines {
				texts = append(texts, l.markdown())
			}
			rows[2+r] += "| " + report.Join("<br>", texts...) + " "
		}
	}
	return strings.Join(rows, "|\n") + "|"
}

func (l line) markdown() string {
	text := report.EscapeMarkdown(l.Text)
	if l.Strong {
		text = bold(l.Text)
	}
	if len(l.Notes) > 0 {
		var marks []string
		for _, n := range l.Notes {
			marks = append(marks, n.Mark)
		}
		text += " <sup>" + strings.Join(marks, ",") + "</sup>"
	}
	label := l.Label
	if label != "" {
		label += ":"
	}
	return report.Join(" ", label, l.Badge, text, report.EscapeMarkdown(l.Aside))
}
