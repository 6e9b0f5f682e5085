package view

import (
	"cmp"
	"slices"
	"strings"

	"vkperf/analyze"
	"vkperf/analyze/verdict"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

// wayWording has, for each setting of a way of running, a name for a table and what it takes.
var wayWording = map[string]struct{ name, action string }{
	"pinned":     {"pinned", "keep the data in pinned memory"},
	"mapped":     {"mapped", "keep the data in mapped memory"},
	"mapped-in":  {"mapped in", "keep the inputs in mapped memory and copy the outputs to pinned memory"},
	"mapped-out": {"mapped out", "copy the inputs from pinned memory and keep the outputs in mapped memory"},
	"graph":      {"graph", "launch it as a graph"},
	"fence":      {"fence", "wait on a fence"},
	"poll":       {"poll", "poll"},
}

func wayParts(w analyze.Way) (names, actions []string) {
	for _, setting := range []string{w.Memory, w.Chunks, w.Launch, w.Wait} {
		wording, known := wayWording[setting]
		if strings.Contains(setting, "/") { // a pipeline has one for each hand-over
			wording.name, wording.action = setting, "hand the data over in "+setting+" memory"
		} else if !known {
			wording.name, wording.action = setting+" chunks", "send it in "+setting+" overlapping chunks"
		}
		if setting != "" {
			names, actions = append(names, wording.name), append(actions, wording.action)
		}
	}
	return names, actions
}

// wayUnlessPlain gives "mapped, poll", or "" for the plain way.
func wayUnlessPlain(w analyze.Way) string {
	names, _ := wayParts(w)
	return join(", ", names...)
}

func wayName(w analyze.Way) string { return cmp.Or(wayUnlessPlain(w), "plain") }

// ifYou gives ", if you keep the data in mapped memory, and poll", or "" for the plain way.
func ifYou(w analyze.Way) string {
	if _, actions := wayParts(w); len(actions) > 0 {
		return ", if you " + joinClauses(actions)
	}
	return ""
}

// hasWays reports whether a kernel was measured in any way but the plain one.
func hasWays(k *verdict.Kernel) bool {
	return slices.ContainsFunc(k.Ways, func(c *analyze.Curve) bool { return !c.Largest().Way.Plain() }) ||
		slices.ContainsFunc(k.Paced, func(p *verdict.Paced) bool { return !p.Way.Plain() })
}

func (r report) routes() Section {
	kernels := lists.Filter(distinct(slices.Concat(r.Headlines, r.best)), hasWays)
	return Section{ID: "routes", Tab: "Routes", Title: "How should the data move?",
		Lead:   "The best way at each size, back to back, beside the plain one: ordinary memory and the usual blocking wait.",
		Blocks: blocksOf(r, kernels, min(len(r.Headlines), 3), "more kernel", r.routesOf)}
}

func (r report) routesOf(k *verdict.Kernel) Block {
	sizes := sizeNamesOf(r.Facts, k.Case, k.Unit)
	t := NewTable(figures("Size"), prose("With transfers, best way"), figures("Its time"), figures("Plain"), prose("Resident, best way"), figures("Its time"), figures("Plain"))
	t.Kind = Dense
	routes := k.Routes()
	slices.SortStableFunc(routes, func(a, b verdict.Route) int { return cmp.Compare(a.Size, b.Size) })
	for _, ofSize := range lists.GroupBy(routes, func(route verdict.Route) uint64 { return route.Size }) {
		cells := make([]Cell, len(t.Columns))
		cells[0] = sizes.cell(ofSize[0].Size)
		for _, route := range ofSize {
			own := cells[1:4]
			if analyze.StandardVariant(route.Variant) == sample.Resident {
				own = cells[4:]
			}
			time := lines(Line{Text: formatTime(route.Host.Value), warnings: route.HostWarnings()}).sortedBy(route.Host.Value)
			if route.Best {
				own[0], own[1] = words(wayName(route.Way)), time
			}
			if route.Way.Plain() {
				own[2] = figure(route.Host.Value, formatTime)
			}
		}
		t.add("", cells...)
	}
	return Block{Title: workloadName(k.Case) + " on " + r.name(k.Case), Table: t}
}
