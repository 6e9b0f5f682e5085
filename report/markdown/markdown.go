// Package markdown draws a view's document in GitHub's Markdown, for a review
// or a pull request. It leaves out charts.
package markdown

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"vkperf/collect/sample"
	"vkperf/report/view"
)

// Write draws a document. Every section after the answer is folded.
func Write(w io.Writer, d view.Document) error {
	parts := []string{"# " + escape(d.Title), escape(d.Intro)}
	for i, s := range d.Sections {
		body := []string{escape(s.Lead)}
		for _, b := range s.Blocks {
			body = append(body, block(b)...)
		}
		if i > 0 {
			body = fold(s.Title, body)
		}
		parts = append(parts, body...)
	}
	_, err := io.WriteString(w, join("\n\n", parts...)+"\n")
	return err
}

func fold(title string, paragraphs []string) []string {
	return slices.Concat([]string{"<details><summary>" + escape(title) + "</summary>"}, paragraphs, []string{"</details>"})
}

// block returns a block's paragraphs, some of them empty.
func block(b view.Block) []string {
	var parts []string
	if b.Title != "" {
		parts = append(parts, "## "+escape(b.Title))
	}
	parts = append(parts, escape(b.Lead))
	for _, a := range b.Alerts {
		parts = append(parts, join("\n", join(" ", ">", bold(a.Title), escape(a.Text)), terms("> - ", a.Items)))
	}
	for _, v := range b.Verdicts {
		parts = append(parts, "### "+escape(join(" ", v.Kernel, v.Params)+": "+v.Label), bold(v.Advice)+escape(v.Evidence), escape(strings.Join(v.Remarks, " ")),
			table(v.Times), escape(v.Others), table(v.Figures), terms("- ", append([]view.Term{{Name: "Device", Meaning: v.Device.Text}}, v.Audit...)))
	}
	parts = append(parts, table(b.Table), lines(" · ", b.Legend))
	for _, p := range b.Plots {
		parts = append(parts, lines(" · ", p.Caption), table(p.Table))
	}
	parts = append(parts, terms("- ", b.Terms))
	var code []string
	for _, line := range b.Code {
		code = append(code, "    "+sample.Printable(line))
	}
	if code != nil {
		parts = append(parts, "<!-- -->", strings.Join(code, "\n")) // the comment ends any list, which would take the lines for its own
	}
	for _, command := range b.Commands {
		parts = append(parts, "    "+sample.Printable(command))
	}
	parts = append(parts, escape(b.After))
	var folded []string
	for _, inner := range b.Folded {
		folded = append(folded, block(inner)...)
	}
	if folded != nil {
		parts = append(parts, fold(b.FoldTitle, folded)...)
	}
	return parts
}

func terms(bullet string, all []view.Term) string {
	var items []string
	for _, t := range all {
		items = append(items, bullet+join(": ", bold(t.Name), escape(t.Meaning)))
	}
	return join("\n", items...)
}

// table returns a table with its footnotes, or "" for nil.
func table(t *view.Table) string {
	if t == nil {
		return ""
	}
	rows := make([]string, 2+len(t.Rows))
	for i, c := range t.Columns {
		if c.Chart != nil {
			continue
		}
		rows[0] += "| " + escape(join(", ", c.Title, c.Hint)) + " "
		rows[1] += "| --- "
		for r, row := range t.Rows {
			rows[2+r] += "| " + strings.Repeat("&emsp;", row.Cells[i].Depth) + lines("<br>", row.Cells[i].Lines) + " "
		}
	}
	var notes []string
	for _, n := range t.Notes {
		notes = append(notes, "- <sup>"+n.Mark+"</sup> "+escape(n.Text))
	}
	return join("\n\n", strings.Join(rows, "|\n")+"|", escape(t.Omitted), join("\n", notes...))
}

func lines(separator string, all []view.Line) string {
	var texts []string
	for _, l := range all {
		text := escape(cmp.Or(l.Short, l.Text))
		if l.Strong {
			text = bold(cmp.Or(l.Short, l.Text))
		}
		var marks []string
		for _, n := range l.Notes {
			marks = append(marks, n.Mark)
		}
		if marks != nil {
			text += " <sup>" + strings.Join(marks, ",") + "</sup>"
		}
		texts = append(texts, join(" ", escape(l.Badge), text, escape(l.Aside)))
	}
	return join(separator, texts...)
}

func bold(text string) string {
	escaped := strings.TrimSpace(escape(text))
	if escaped == "" {
		return ""
	}
	return "**" + escaped + "**"
}

// join leaves out the parts that are empty.
func join(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

// A word joiner, which has no width, keeps addresses and mentions from becoming links.
var escaper = strings.NewReplacer(
	`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "|", `\|`, "~", `\~`, "$", `\$`, "#", `\#`,
	"<", "&lt;", ">", "&gt;", "&", "&amp;", "@", "@&#8288;", "://", ":&#8288;//", "www.", "www&#8288;.")

// escape makes text one line that Markdown shows as it is, in a cell or within a sentence.
func escape(text string) string { return escaper.Replace(sample.Printable(text)) }
