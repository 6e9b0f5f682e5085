package file

import (
	"cmp"
	"slices"
	"strings"

	"vkperf/kernels"
)

// A port is one buffer of a stage.
type port struct {
	*stage
	index int
}

func (p port) buffer() buffer { return p.buffers[p.index] }
func (p port) String() string { return p.name + "." + p.buffer().name }
func (p port) reads() bool {
	return p.buffer().role == kernels.In || p.buffer().role == kernels.InPlace
}
func (p port) writes() bool { return p.buffer().checked() }

// A join feeds a stage's buffer with what another stage writes, or with an input that another stage reads.
type join struct {
	from, to port
	line     int
}

func (s *stage) ports(wanted func(port) bool) (ports []port) {
	for i := range s.buffers {
		if p := (port{s, i}); wanted(p) {
			ports = append(ports, p)
		}
	}
	return ports
}

func portNames(ports []port) string {
	var names []string
	for _, p := range ports {
		names = append(names, p.String())
	}
	return cmp.Or(strings.Join(names, ", "), "none")
}

// findJoins follows each stage's from, and joins its other inputs to the outputs of their own names.
func findJoins(stages []*stage) (joins []join, err error) {
	for at, s := range stages {
		inputs := s.ports(port.reads)
		for _, e := range s.spec.from {
			i := slices.IndexFunc(inputs, func(p port) bool { return p.buffer().name == e.key })
			if i < 0 {
				return nil, mistakeAt(e.line, "%s has no input called %s, only %s", s.name, e.key, portNames(s.ports(port.reads)))
			}
			from, err := portNamed(stages, e.word)
			if err != nil {
				return nil, err
			}
			joins, inputs = append(joins, join{from, inputs[i], e.line}), slices.Delete(inputs, i, i+1)
		}
		for _, to := range inputs {
			if from, found := writerOfName(stages, at, to.buffer().name); found {
				joins = append(joins, join{from, to, s.spec.line})
			}
		}
	}
	return joins, nil
}

// writerOfName prefers the nearest stage above. Below, a stage that works in place is a reader first, and does not count.
func writerOfName(stages []*stage, reader int, name string) (port, bool) {
	above := slices.Clone(stages[:reader])
	slices.Reverse(above)
	for i, s := range slices.Concat(above, stages[reader+1:]) {
		if b := indexOf(s.buffers, name); b >= 0 && (s.buffers[b].role == kernels.Out || s.buffers[b].role == kernels.InPlace && i < reader) {
			return port{s, b}, true
		}
	}
	return port{}, false
}

// portNamed reads "stage.buffer", or "stage" for its only output.
func portNamed(stages []*stage, name word) (port, error) {
	stageName, bufferName, named := strings.Cut(name.text, ".")
	i := slices.IndexFunc(stages, func(s *stage) bool { return s.name == stageName })
	if i < 0 {
		var outputs []port
		for _, s := range stages {
			outputs = append(outputs, s.ports(port.writes)...)
		}
		return port{}, mistakeAt(name.line, "no stage is called %s: choose from %s", stageName, portNames(outputs))
	}
	outputs := stages[i].ports(port.writes)
	found := outputs
	if named {
		found = stages[i].ports(func(p port) bool { return p.buffer().name == bufferName && (p.reads() || p.writes()) })
	}
	if len(found) != 1 {
		return port{}, mistakeAt(name.line, "%q is not one output of %s, which has %s", name.text, stageName, portNames(outputs))
	}
	return found[0], nil
}

// inOrder keeps the file's order, but for a stage that must wait for one below it. It refuses a loop.
func inOrder(stages []*stage, joins []join) (ordered []*stage, err error) {
	var visit func(s *stage, path []join) error
	visit = func(s *stage, path []join) error {
		if i := slices.IndexFunc(path, func(j join) bool { return j.to.stage == s }); i >= 0 {
			var links []string
			for _, j := range path[i:] {
				links = append(links, j.to.String()+" needs "+j.from.String())
			}
			return mistakeAt(path[i].line, "the stages form a loop: %s; make what a frame takes from the one before it an input, under a name that no stage writes", strings.Join(links, ", and "))
		}
		if slices.Contains(ordered, s) {
			return nil
		}
		for _, j := range joins {
			if j.to.stage == s {
				if err := visit(j.from.stage, append(slices.Clip(path), j)); err != nil {
					return err
				}
			}
		}
		ordered = append(ordered, s)
		return nil
	}
	for _, s := range stages {
		if err := visit(s, nil); err != nil {
			return nil, err
		}
	}
	return ordered, nil
}

// checkJoined refuses a pipeline that falls into parts. A misspelt name would otherwise be timed as one more input.
func checkJoined(stages []*stage, joins []join) error {
	reached := map[*stage]bool{stages[0]: true}
	for range stages {
		for _, j := range joins {
			if reached[j.from.stage] || reached[j.to.stage] {
				reached[j.from.stage], reached[j.to.stage] = true, true
			}
		}
	}
	for _, s := range stages {
		if !reached[s] {
			return mistakeAt(s.spec.line, `nothing joins %s to %s: say where its inputs (%s) come from, as in from = { BUFFER = "STAGE.BUFFER" }`,
				s.name, stages[0].name, portNames(s.ports(port.reads)))
		}
	}
	return nil
}

// checkFormat refuses a join whose two sides would read the same bytes differently.
func (j join) checkFormat() error {
	a, b := j.from.buffer(), j.to.buffer()
	differ := (a.image == nil) != (b.image == nil)
	switch raw := func(b buffer) bool { return !b.typed && b.element == u8 }; {
	case differ:
	case a.image != nil:
		differ = a.image.format != b.image.format
	case a.typed && b.typed:
		differ = a.element != b.element
	case !raw(a) && !raw(b): // a shader may take bytes as words, but floats are floats
		differ = (a.element.isFloat() || b.element.isFloat()) && a.element != b.element
	}
	if differ {
		return mistakeAt(j.line, "%s is %s, and %s is %s: only buffers of one format can be joined", j.from, a.format(), j.to, b.format())
	}
	return nil
}

func (b buffer) format() string {
	if b.image != nil {
		return "an image of " + string(b.image.format)
	}
	return "a buffer of " + b.element.String()
}
