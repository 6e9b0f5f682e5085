// Package page lays out what package analyze decided as one self-contained HTML
// file, and its first screen as Markdown. It places and words figures, and
// computes none. Each section is built as plain text in the types of this file,
// and only the templates turn text into markup.
package page

import (
	"fmt"
	"html/template"
	"io"
	"slices"
	"strconv"

	"vkperf/templates"
)

type document struct {
	Title    string
	Intro    string
	Switch   *frameSwitch // nil where no workload has frames
	Sections []section
}

type section struct {
	ID     string // what a link to it names; a contract, as reviews quote it
	Tab    string // its name in the list of sections
	Title  string
	Lead   string
	Blocks []block
}

// A block shows those of its parts that it has, in this order.
type block struct {
	ID        string // set by finish
	Title     string
	Download  template.URL
	Lead      string // how to read it
	Alerts    []alert
	Table     *table
	Legend    []line
	Plots     []*plot
	Terms     []term
	Commands  []string
	After     string
	FoldTitle string
	Folded    []block // hidden until the reader opens them
}

type term struct{ Name, Meaning string }

// A tone is a colour that carries a meaning, which the text beside it repeats.
type tone string

const (
	plain  tone = "plain"
	green  tone = "green"
	yellow tone = "yellow"
	orange tone = "orange"
	red    tone = "red"
)

type alert struct {
	Tone        tone
	Title, Text string
	Items       []term
}

// itemsShown keeps a long list of failures from pushing the verdicts off the first screen.
const itemsShown = 4

func (a alert) First() []term { return a.Items[:min(itemsShown, len(a.Items))] }
func (a alert) Rest() []term  { return a.Items[min(itemsShown, len(a.Items)):] }

func (b block) isEmpty() bool {
	return b.Table == nil && len(b.Alerts)+len(b.Plots)+len(b.Terms)+len(b.Commands)+len(b.Folded) == 0
}

// plotsShown is how many charts of one kind are open at first.
const plotsShown = 6

// withPlots shows the first few plots, and folds the rest away.
func (b block) withPlots(plots []*plot) block {
	plots = slices.DeleteFunc(plots, (*plot).isEmpty)
	b.Plots = plots[:min(plotsShown, len(plots))]
	if rest := plots[len(b.Plots):]; len(rest) > 0 {
		b.FoldTitle, b.Folded = counted(len(rest), "more chart"), []block{{Plots: rest}}
	}
	return b
}

// finish drops what is empty, and numbers the blocks and their footnotes.
func (s section) finish() section {
	s.Blocks = finishBlocks(s.ID, s.Blocks)
	return s
}

func finishBlocks(parent string, blocks []block) []block {
	var kept []block
	for _, b := range blocks {
		b.ID = parent + "-" + strconv.Itoa(len(kept)+1)
		b.Table, b.Folded = b.Table.finish(b.ID), finishBlocks(b.ID, b.Folded)
		for i, p := range b.Plots {
			p.Table = p.Table.finish(fmt.Sprintf("%s-chart-%d", b.ID, i+1))
		}
		if !b.isEmpty() {
			kept = append(kept, b)
		}
	}
	return kept
}

// add appends the sections that have something to show.
func (d *document) add(sections ...section) {
	for _, s := range sections {
		if s = s.finish(); len(s.Blocks) > 0 {
			d.Sections = append(d.Sections, s)
		}
	}
}

func (d *document) write(w io.Writer) error { return templates.Page().ExecuteTemplate(w, "page", d) }

// foldAfter shows the first few blocks, and folds the rest away.
func foldAfter(shown int, noun string, blocks []block) []block {
	if len(blocks) <= shown {
		return blocks
	}
	return append(blocks[:shown:shown], block{FoldTitle: counted(len(blocks)-shown, noun), Folded: blocks[shown:]})
}
