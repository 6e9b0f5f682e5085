// Package terminal draws a view's document as text. It leaves out a chart whose
// figures stand beside it, and shows a plot by its numbers.
package terminal

import (
	"fmt"
	"io"
	"strings"

	"vkperf/report/view"
)

// Write draws a document's sections. A number in brackets beside a figure is
// that of a paragraph which WriteWarnings writes.
func Write(w io.Writer, d view.Document) error {
	var p printer
	for i, s := range d.Sections {
		if i > 0 { // the answer needs no title
			p.heading(s.Title, "═")
			p.say(s.Lead)
		}
		for _, b := range s.Blocks {
			p.block(b)
		}
	}
	_, err := io.WriteString(w, p.out.String())
	return err
}

// WriteWarnings draws a document's warnings, one paragraph to a cause.
func WriteWarnings(w io.Writer, d view.Document) error {
	var out strings.Builder
	for i, warning := range d.Warnings {
		lead := fmt.Sprintf("warning %d: ", i+1)
		for _, problem := range warning.Problems {
			out.WriteString(Paragraph(lead, problem))
			lead = strings.Repeat(" ", len(lead))
		}
		if warning.Remedy != "" {
			out.WriteString(Paragraph(lead+"-> ", warning.Remedy))
		}
	}
	if d.MoreWarnings != "" {
		out.WriteString(Paragraph("", d.MoreWarnings))
	}
	_, err := io.WriteString(w, out.String())
	return err
}

const indent = "  "

type printer struct {
	out          strings.Builder
	afterHeading bool
}

// put writes text after a blank line, unless it is the first or follows a heading.
func (p *printer) put(text string) {
	if text == "" {
		return
	}
	if p.out.Len() > 0 && !p.afterHeading {
		p.out.WriteString("\n")
	}
	p.out.WriteString(text)
	p.afterHeading = false
}

func (p *printer) heading(title, rule string) {
	if title != "" {
		p.afterHeading = false
		p.put(Paragraph("", title) + strings.Repeat(rule, min(widthOf(title), Width)) + "\n")
		p.afterHeading = true
	}
}

func (p *printer) say(text string) {
	if text != "" {
		p.put(Paragraph(indent, text))
	}
}

func (p *printer) table(t *view.Table) {
	if t != nil {
		p.put(Table(t, indent))
	}
}

func (p *printer) block(b view.Block) {
	p.heading(b.Title, "─")
	p.say(b.Lead)
	for _, a := range b.Alerts {
		if !a.InWarnings {
			p.alert(a)
		}
	}
	for _, v := range b.Verdicts {
		p.verdict(v)
	}
	p.table(b.Table)
	var legend strings.Builder
	for _, l := range b.Legend {
		legend.WriteString(Paragraph(indent, lineText(l)))
	}
	p.put(legend.String())
	for _, plot := range b.Plots {
		p.put(Paragraph(indent, plot.YTitle+": "+strings.Join(lineTexts(plot.Caption), " ")) + Table(plot.Table, indent+indent))
	}
	p.terms(b.Terms)
	var code strings.Builder
	for _, line := range b.Code {
		code.WriteString(indent + oneLine(line) + "\n")
	}
	p.put(code.String())
	for _, command := range b.Commands {
		p.put(indent + oneLine(command) + "\n") // whole, so that it can be pasted
	}
	p.say(b.After)
	p.say(b.FoldTitle)
	for _, folded := range b.Folded {
		p.block(folded)
	}
}

func (p *printer) alert(a view.Alert) {
	var text strings.Builder
	for _, line := range []string{a.Title, a.Text} {
		if line != "" {
			text.WriteString(Paragraph("", line))
		}
	}
	for _, item := range a.Items {
		margin := indent
		if item.Name != "" {
			text.WriteString(Paragraph(margin, item.Name+":"))
			margin += indent
		}
		for line := range strings.SplitSeq(item.Meaning, "\n") {
			text.WriteString(Paragraph(margin, line))
		}
	}
	p.put(text.String())
}

func (p *printer) verdict(v view.Verdict) {
	p.heading(strings.TrimSpace(v.Kernel+" "+v.Params)+": "+v.Label, "─")
	text := Paragraph(indent, v.Advice+v.Evidence)
	if len(v.Remarks) > 0 {
		text += Paragraph(indent, strings.Join(v.Remarks, " "))
	}
	p.put(text)
	p.table(v.Times)
	p.say(v.Others)
	p.table(v.Figures)
	p.terms(append([]view.Term{{Name: "Device", Meaning: v.Device.Text}}, v.Audit...))
}

func (p *printer) terms(terms []view.Term) {
	t := view.NewTable(view.Column{}, view.Column{Prose: true})
	for _, term := range terms {
		t.AddText(term.Name, term.Meaning)
	}
	p.put(Table(t, indent))
}
