package view

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"vkperf/analyze"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

// A finisher makes sections ready to draw. It drops what is empty or beyond the
// document's detail, gives each block an ID, and turns warnings into footnotes.
type finisher struct {
	detail  Detail
	numbers map[cause]int // of the document's warnings
}

func (f finisher) finish(d Document) Document {
	var kept []Section
	for _, s := range d.Sections {
		s.Blocks = f.blocks(s.ID, s.Blocks)
		if len(s.Blocks) > 0 {
			kept = append(kept, s)
		}
	}
	d.Sections = kept
	makePrintable(reflect.ValueOf(&d))
	return d
}

func (f finisher) blocks(parent string, blocks []Block) []Block {
	var kept []Block
	for _, b := range blocks {
		if b.detail > f.detail {
			continue
		}
		b.ID = parent + "-" + strconv.Itoa(len(kept)+1)
		b.Table, b.Plots, b.Folded = f.table(b.ID, b.Table), f.plots(b.ID, b.Plots), f.blocks(b.ID, b.Folded)
		for i := range b.Verdicts {
			v, id := &b.Verdicts[i], fmt.Sprintf("%s-verdict-%d", b.ID, i+1)
			v.Times, v.Figures = f.table(id+"-times", v.Times), f.table(id, v.Figures)
		}
		if !b.isEmpty() {
			kept = append(kept, b)
		}
	}
	if f.detail == Evidence {
		return withoutFolds(kept)
	}
	return kept
}

// withoutFolds drops what is folded, and ends the blocks with a sentence about it.
func withoutFolds(blocks []Block) []Block {
	var titles []string
	for i, b := range blocks {
		if len(b.Folded) > 0 {
			titles, blocks[i].FoldTitle, blocks[i].Folded = append(titles, b.FoldTitle), "", nil
		}
	}
	if titles == nil {
		return blocks
	}
	return append(blocks, Block{After: "--all adds: " + strings.Join(distinct(titles), "; ") + "."})
}

func (f finisher) plots(parent string, plots []*Plot) []*Plot {
	plots = lists.Filter(plots, func(p *Plot) bool { return p.detail <= f.detail })
	for i, p := range plots {
		if f.detail == Evidence { // without intervals, a chart's numbers fit a terminal
			for _, row := range p.Table.Rows {
				for j := range row.Cells {
					row.Cells[j].Lines = slices.DeleteFunc(row.Cells[j].Lines, func(l Line) bool { return l.Quiet })
				}
			}
		}
		p.Table = f.table(fmt.Sprintf("%s-chart-%d", parent, i+1), p.Table)
	}
	return plots
}

// mostRows bounds a table on a page, unless it must be whole.
const mostRows = 100

// table returns nil for a table without rows.
func (f finisher) table(id string, t *Table) *Table {
	if t == nil || len(t.Rows) == 0 {
		return nil
	}
	f.shorten(t)
	t.DropEmptyColumns()
	for _, r := range t.Rows {
		for _, c := range r.Cells {
			for i := range c.Lines {
				c.Lines[i].Notes, c.Lines[i].warnings = f.footnotes(id, t, c.Lines[i].warnings), nil
			}
		}
	}
	return t
}

// shorten folds or cuts a long table. It spares one that is only a few rows too long.
func (f finisher) shorten(t *Table) {
	folds := t.foldsAfter > 0 && len(t.Rows) > t.foldsAfter*3/2
	switch {
	case f.detail == Everything:
	case f.detail == Page:
		if t.foldsAfter > 0 && len(t.Rows) > mostRows {
			t.Rows, t.Omitted = t.Rows[:mostRows], fmt.Sprintf("The table ends after %d of %s; --format json has them all.", mostRows, counted(len(t.Rows), "row"))
		}
		if folds {
			t.Shown, t.More = t.foldsAfter, counted(len(t.Rows)-t.foldsAfter, "more row")
		}
	case folds:
		t.Rows, t.Omitted = t.Rows[:t.foldsAfter], counted(len(t.Rows)-t.foldsAfter, "more row")+"; --all shows them."
	}
}

// footnotes adds the warnings to the table's footnotes, and returns theirs in the table's order.
func (f finisher) footnotes(id string, t *Table, warnings []analyze.Warning) []Note {
	if len(warnings) == 0 {
		return nil
	}
	texts := make([]string, len(warnings))
	for i, w := range warnings {
		texts[i] = capital(sentence(w.String()))
		if !slices.ContainsFunc(t.Notes, func(n Note) bool { return n.Text == texts[i] }) {
			mark := letters(len(t.Notes))
			t.Notes = append(t.Notes, Note{id + "-note-" + mark, mark, texts[i], f.numbers[causeOf(w)]})
		}
	}
	return lists.Filter(t.Notes, func(n Note) bool { return slices.Contains(texts, n.Text) })
}

// letters counts from 0 as a list does in CSS: a to z, then aa.
func letters(n int) string {
	if n < 26 {
		return string(rune('a' + n))
	}
	return letters(n/26-1) + letters(n%26)
}

// makePrintable replaces control and direction characters in every exported
// string that v reaches, so that a new field cannot let them through.
func makePrintable(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer:
		makePrintable(v.Elem())
	case reflect.Struct:
		for i := range v.NumField() {
			makePrintable(v.Field(i))
		}
	case reflect.Slice:
		for i := range v.Len() {
			makePrintable(v.Index(i))
		}
	case reflect.String:
		if text := v.String(); v.CanSet() && sample.Printable(text) != text {
			v.SetString(strings.Join(lists.Map(strings.Split(text, "\n"), sample.Printable), "\n"))
		}
	}
}
