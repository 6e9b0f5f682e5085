// Package placement puts each stage of a pipeline on the CPU or the GPU. It says what
// steps a placement takes, makes a model of their times, and finds the best placement
// under that model. It works on plain numbers, for collect and for the analysis alike.
package placement

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A Side is where a stage runs, or where data lies.
type Side byte

// The sides, as a Placement spells them.
const (
	CPU Side = 'c'
	GPU Side = 'g'
)

// Other is the opposite side.
func (s Side) Other() Side { return CPU + GPU - s }

// String gives "cpu" or "gpu".
func (s Side) String() string { return string(s) + "pu" }

// A Placement has a letter for each stage, in the order in which they run: "ggcg".
type Placement string

// Of returns the side of a stage, or of an end.
func (p Placement) Of(n Node) Side {
	switch n {
	case CPUEnd:
		return CPU
	case GPUEnd:
		return GPU
	}
	return Side(p[n])
}

// With returns the placement with one stage on a side.
func (p Placement) With(stage int, side Side) Placement {
	return p[:stage] + Placement(rune(side)) + p[stage+1:]
}

// Moved returns the placement with one stage on its other side.
func (p Placement) Moved(stage int) Placement { return p.With(stage, Side(p[stage]).Other()) }

// Count is the number of stages on a side.
func (p Placement) Count(side Side) int { return strings.Count(string(p), string(side)) }

// A Node is the index of a stage, or one of the ends.
type Node int

// The ends are the rest of the program, which gives the inputs and takes the outputs.
const (
	CPUEnd Node = -1
	GPUEnd Node = -2
)

// A Flow is data that one node makes and others read.
type Flow struct {
	Name  string // has no spaces
	Bytes uint64
	From  Node
	To    []Node
}

// A Graph is a pipeline at one size. Its stages are in the order in which they run.
type Graph struct {
	Stages []string
	Flows  []Flow
}

// Fits reports whether text is a placement of the graph's stages.
func (g Graph) Fits(text string) bool {
	p := Placement(text)
	return len(p) == len(g.Stages) && p.Count(CPU)+p.Count(GPU) == len(p)
}

func (g Graph) nodeName(n Node) string {
	if n < 0 {
		return Placement("").Of(n).String()
	}
	return g.Stages[n]
}

// Facts gives the values of the facts stages and flows. A flow is written NAME:BYTES:FROM>TO,TO.
func (g Graph) Facts() (stages, flows string) {
	var items []string
	for _, f := range g.Flows {
		var to []string
		for _, n := range f.To {
			to = append(to, g.nodeName(n))
		}
		items = append(items, fmt.Sprintf("%s:%d:%s>%s", f.Name, f.Bytes, g.nodeName(f.From), strings.Join(to, ",")))
	}
	return strings.Join(g.Stages, " "), strings.Join(items, " ")
}

// MaxStages is the most that a pipeline may have.
const MaxStages = 64

// ParseGraph reads what Facts wrote.
func ParseGraph(stages, flows string) (Graph, error) {
	g := Graph{Stages: strings.Fields(stages)}
	if len(g.Stages) == 0 || len(g.Stages) > MaxStages {
		return g, fmt.Errorf("it has %d stages, and needs 1 to %d", len(g.Stages), MaxStages)
	}
	nodes := map[string]Node{CPU.String(): CPUEnd, GPU.String(): GPUEnd}
	for i, name := range g.Stages {
		nodes[name] = Node(i)
	}
	for item := range strings.FieldsSeq(flows) {
		name, rest, _ := strings.Cut(item, ":")
		size, path, _ := strings.Cut(rest, ":")
		from, to, _ := strings.Cut(path, ">")
		bytes, err := strconv.ParseUint(size, 10, 64)
		source, known := nodes[from]
		f := Flow{Name: name, Bytes: bytes, From: source}
		for reader := range strings.SplitSeq(to, ",") {
			n, isNode := nodes[reader]
			f.To, known = append(f.To, n), known && isNode && (n > source && n >= 0 || n < 0 && source >= 0)
		}
		if err != nil || !known {
			return g, fmt.Errorf("its flow %q is not NAME:BYTES:FROM>TO, from a stage to later ones", item)
		}
		g.Flows = append(g.Flows, f)
	}
	return g, nil
}

// Choices lists, for each stage, the sides on which it can run. None is empty.
type Choices [][]Side

// Most puts every stage on one side that can run there.
func (c Choices) Most(side Side) Placement {
	p := make([]byte, len(c))
	for i, sides := range c {
		p[i] = byte(sides[0])
		if slices.Contains(sides, side) {
			p[i] = byte(side)
		}
	}
	return Placement(p)
}

// Allow reports whether every stage of a placement can run on its side.
func (c Choices) Allow(p Placement) bool {
	for i, sides := range c {
		if !slices.Contains(sides, Side(p[i])) {
			return false
		}
	}
	return true
}

// Free counts the stages that can run on either side.
func (c Choices) Free() int { return c.Most(GPU).Count(GPU) - c.Most(CPU).Count(GPU) }

// All lists every placement. There are 2 to the power of Free.
func (c Choices) All() []Placement {
	all := []Placement{c.Most(CPU)}
	for i, sides := range c {
		if len(sides) > 1 {
			for _, p := range all {
				all = append(all, p.Moved(i))
			}
		}
	}
	return all
}
