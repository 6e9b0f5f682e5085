// Package view words what the analysis decided, as one document of headings,
// sentences, tables, charts and footnotes. It places figures and judges none.
// Packages terminal, markdown and page draw the document, and add no words about a figure.
//
// A document holds plain text, which has no control characters but line breaks.
// To add a section, write a method that returns a Section and list it in Report or Diff.
package view

import (
	"slices"

	"vkperf/collect/sample/lists"
)

// A Document is a report or a comparison.
type Document struct {
	Title    string
	Intro    string
	Sections []Section // the first is the answer

	Download string       // for a page: the verdicts as CSV, or empty
	Switch   *FrameSwitch // for a page; may be nil

	Warnings     []Warning // for a terminal, which writes them apart from the figures
	MoreWarnings string    // counts those that were left out
}

// Detail says how much a document holds. Each level includes those before it.
type Detail int

// The levels of detail.
const (
	Verdicts   Detail = iota // the answer alone
	Evidence                 // and the figures behind it, as far as they suit a terminal
	Page                     // and every chart, with the lesser parts folded
	Everything               // and every series, with nothing folded or cut short
)

// A Section answers one question.
type Section struct {
	ID     string // what a link to it names; a contract, as reviews quote it
	Tab    string // its name in the list of sections
	Title  string
	Lead   string // what its figures mean
	Guide  string // how to read its charts; only for a printer that draws them
	Blocks []Block
}

// A Block shows those of its parts that it has, in this order.
type Block struct {
	ID          string // unique in the document
	Title       string
	Lead, Guide string // as in a Section
	Alerts      []Alert
	Verdicts    []Verdict
	Table       *Table
	Legend      []Line
	Plots       []*Plot
	Terms       []Term
	Code        []string // the lines of a text to paste
	Commands    []string
	After       string // small print
	FoldTitle   string
	Folded      []Block // hidden until the reader opens them

	detail Detail // the least at which it is shown
}

// A Verdict is the answer for one kernel on one machine.
type Verdict struct {
	Kernel, Params string
	Device         Line
	Label          string // the recommendation in a word, such as GPU
	Tone           Tone
	Advice         string   // the start of the leading sentence, to be stressed
	Evidence       string   // the rest of that sentence, which follows with no space
	Remarks        []string // further sentences
	Others         string   // how the machine's other devices and APIs compare
	Times          *Table   // the small chart: what each way of running takes
	Figures        *Table   // ratios, bands, break-evens and margins
	Audit          []Term   // what it rests on
}

// A Term is a name and what it stands for. The meaning may have several lines.
type Term struct{ Name, Meaning string }

// A Tone is a colour that carries a meaning, which the text beside it repeats.
type Tone string

const (
	plain  Tone = "plain"
	green  Tone = "green"
	yellow Tone = "yellow"
	orange Tone = "orange"
	red    Tone = "red"
)

// An Alert is something that the reader must know before any figure.
type Alert struct {
	Tone        Tone
	Title, Text string
	Items       []Term
	InWarnings  bool // the document's Warnings say the same
}

func (b Block) isEmpty() bool {
	return b.Table == nil && len(b.Alerts)+len(b.Verdicts)+len(b.Plots)+len(b.Terms)+len(b.Code)+len(b.Commands)+len(b.Folded) == 0
}

// onPage returns a block that a terminal shows only when asked for everything.
func (b Block) onPage() Block {
	b.detail = Page
	return b
}

const (
	plotsShown = 6  // charts of one kind that are open at first
	mostPlots  = 30 // and that a page holds at all
	mostCurves = 70 // in all of those together
)

// withPlots draws a chart of each item that has one. It shows the first few, and folds the rest away.
func withPlots[T any](b Block, items []T, draw func(T) *Plot) Block {
	var plots []*Plot
	curves := 0
	for i, item := range items {
		if len(plots) == mostPlots || curves >= mostCurves {
			b.After = leftOut(len(items)-i, "more chart")
			break
		}
		if p := draw(item); p != nil && !p.isEmpty() {
			plots, curves = append(plots, p), curves+len(p.Curves)
		}
	}
	b.Plots = plots[:min(plotsShown, len(plots))]
	if rest := plots[len(b.Plots):]; len(rest) > 0 {
		b.FoldTitle, b.Folded = counted(len(rest), "more chart"), []Block{{Plots: rest}}
	}
	return b
}

// mostBlocks bounds the blocks of one kind on a page.
const mostBlocks = 18

// blocksOf lays out a block for each item. It shows the first few, and folds the rest away.
func blocksOf[T any](r report, items []T, shown int, noun string, layOut func(T) Block) []Block {
	held := len(items)
	if r.detail != Everything {
		held = min(held, max(shown, mostBlocks))
	}
	blocks := lists.Map(items[:held], layOut)
	if held <= shown {
		return blocks
	}
	rest := Block{FoldTitle: counted(held-shown, noun), Folded: blocks[shown:]}
	if held < len(items) {
		rest.After = leftOut(len(items)-held, noun)
	}
	return append(blocks[:shown:shown], rest)
}

func leftOut(n int, noun string) string {
	return "Left out to keep the page small: " + counted(n, noun) + "."
}

// allPlots returns a block's plots, with those that withPlots folded.
func (b Block) allPlots() []*Plot {
	plots := slices.Clone(b.Plots)
	for _, folded := range b.Folded {
		plots = append(plots, folded.Plots...)
	}
	return plots
}

// foldedOnPage folds blocks on a page, where charts say the same, and leaves them open elsewhere.
func (r report) foldedOnPage(title string, blocks ...Block) []Block {
	if r.detail == Page {
		return []Block{{FoldTitle: title, Folded: blocks}}
	}
	return blocks
}
