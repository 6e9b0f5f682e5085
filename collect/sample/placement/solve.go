package placement

import "math"

// Best returns the placement with the least predicted time, and then the runner-up.
// It returns fewer where fewer can run.
func (m Model) Best() (ranked []Placement) {
	best := m.cheapest("", -1)
	if math.IsInf(m.Predict(best), 1) {
		return nil
	}
	// Every other placement moves at least one stage, so the runner-up is the best of those that move a given one.
	ranked, secondNs := []Placement{best}, math.Inf(1)
	for i := range m.Stages {
		other := m.cheapest(best.Moved(i), i)
		if ns := m.Predict(other); ns < secondNs && other != best {
			ranked, secondNs = []Placement{best, other}, ns
		}
	}
	return ranked
}

// cheapest finds the best placement that has one stage, unless that is -1, where another has it.
//
// It is a minimum cut. The source is the CPU and the sink is the GPU, and an edge costs
// its capacity when it leads from a node on the CPU to one on the GPU.
func (m Model) cheapest(like Placement, fixed int) Placement {
	n := newNetwork(len(m.Stages))
	for i := range m.Stages {
		stage := Node(i)
		cost := func(side Side) float64 {
			if i == fixed && like.Of(stage) != side {
				return math.Inf(1)
			}
			return m.ns(Run(i, side))
		}
		n.join(CPUEnd, stage, cost(GPU))
		n.join(stage, GPUEnd, cost(CPU))
	}
	for i, f := range m.Flows {
		n.chargeAnyOnGPU(f.From, f.To, m.ns(Step{Upload, i}))
		n.chargeAnyOnCPU(f.From, f.To, m.ns(Step{Download, i}))
	}

	// A submit begins wherever the GPU follows the CPU.
	order := m.order()
	n.chargeAnyOnGPU(CPUEnd, order, m.WakeNs)
	previous := CPUEnd
	for _, next := range order {
		n.join(previous, next, m.SubmitNs)
		previous = next
	}

	onCPU := n.cut()
	p := make([]byte, len(m.Stages))
	for i := range p {
		p[i] = byte(GPU)
		if onCPU[vertex(Node(i))] {
			p[i] = byte(CPU)
		}
	}
	return Placement(p)
}

// A network has the ends, the stages and any further nodes as its vertices.
type network struct {
	edges []edge  // each is followed by its reverse
	from  [][]int // the edges that leave each vertex
}

type edge struct {
	to   int
	room int64 // in whole picoseconds, so that the search for a flow ends
}

// unbounded is more than any real cut, and leaves room for sums.
const unbounded = int64(1) << 54

func vertex(n Node) int { return int(n - GPUEnd) }

func newNetwork(stages int) *network { return &network{from: make([][]int, vertex(Node(stages)))} }

func (n *network) newNode() Node {
	n.from = append(n.from, nil)
	return Node(len(n.from)-1) + GPUEnd
}

// join charges ns when a is on the CPU and b is on the GPU.
func (n *network) join(a, b Node, ns float64) {
	u, v := vertex(a), vertex(b)
	n.from[u], n.from[v] = append(n.from[u], len(n.edges)), append(n.from[v], len(n.edges)+1)
	n.edges = append(n.edges, edge{v, int64(min(1000*ns, float64(unbounded)))}, edge{u, 0})
}

// chargeAnyOnGPU charges ns once when a is on the CPU and any of others is on the GPU.
func (n *network) chargeAnyOnGPU(a Node, others []Node, ns float64) {
	anyOnGPU := n.newNode()
	n.join(a, anyOnGPU, ns)
	for _, other := range others {
		n.join(anyOnGPU, other, math.Inf(1))
	}
}

// chargeAnyOnCPU charges ns once when a is on the GPU and any of others is on the CPU.
func (n *network) chargeAnyOnCPU(a Node, others []Node, ns float64) {
	anyOnCPU := n.newNode()
	n.join(anyOnCPU, a, ns)
	for _, other := range others {
		n.join(other, anyOnCPU, math.Inf(1))
	}
}

// cut fills the shortest path that has room until there is none (Edmonds and Karp).
// The vertices that the source still reaches are then the CPU's side of a minimum cut.
func (n *network) cut() (onCPU []bool) {
	source, sink := vertex(CPUEnd), vertex(GPUEnd)
	for {
		reached, by := make([]bool, len(n.from)), make([]int, len(n.from))
		reached[source] = true
		for queue := []int{source}; len(queue) > 0 && !reached[sink]; queue = queue[1:] {
			for _, i := range n.from[queue[0]] {
				if e := n.edges[i]; e.room > 0 && !reached[e.to] {
					reached[e.to], by[e.to], queue = true, i, append(queue, e.to)
				}
			}
		}
		if !reached[sink] {
			return reached
		}
		flow := unbounded
		for v := sink; v != source; v = n.edges[by[v]^1].to {
			flow = min(flow, n.edges[by[v]].room)
		}
		for v := sink; v != source; v = n.edges[by[v]^1].to {
			n.edges[by[v]].room -= flow
			n.edges[by[v]^1].room += flow
		}
	}
}
