package gpu

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"path"
	"slices"
)

// Timers says what a recording measures by the device's clock.
type Timers int

// Each timer costs a little time, so take no more than are needed.
const (
	NoTimers      Timers = iota
	WholeTimer           // one span, with an empty path
	SectionTimers        // the whole, and then every section
)

// A Span is the whole plan or one of its sections, in the last execution.
type Span struct {
	Path     string  // such as "pass0/scatter"
	DeviceNs float64 // NaN when unknown
	RecordNs float64 // the host's time to record or enqueue it
	marks    [][2]int
}

// A Recording is a plan that is ready to run, with its timers.
type Recording struct {
	Spans []Span // parents before their children
	// Dropped counts the executions in which a span's device time was impossible, and so is NaN.
	Dropped int

	hasTimer         bool
	commands         Commands
	constants        Cleanup
	deviceNs, hostNs []float64
}

// Record checks a plan against the device's limits and prepares it.
func Record(device Device, plan Plan, timers Timers) (_ *Recording, err error) {
	if plan.Graph && !device.Info().Graphs {
		return nil, Unsupported("%s has no graphs", device.Info().API)
	}
	f := flattener{timers: timers, limits: device.Info().Limits}
	if timers == NoTimers {
		f.add("", plan.Steps)
	} else {
		f.timed("", "", plan.Steps)
	}
	if f.err != nil {
		return nil, f.err
	}
	r := &Recording{Spans: f.spans, hasTimer: device.Info().TimerResolutionNs > 0, deviceNs: make([]float64, f.marks), hostNs: make([]float64, f.marks)}
	defer r.constants.CloseIf(&err)
	plan.Steps, err = uploadConstants(device, f.steps, &r.constants)
	if err != nil {
		return nil, err
	}
	r.commands, err = device.Record(plan)
	if err != nil {
		return nil, err
	}
	return r, nil
}

// Submit starts an execution.
func (r *Recording) Submit() error { return r.commands.Submit() }

// Wait returns when the execution has ended.
func (r *Recording) Wait() error { return r.commands.Wait() }

// Finish follows every Wait, and updates Spans.
func (r *Recording) Finish() error {
	if err := r.commands.Finish(r.deviceNs, r.hostNs); err != nil {
		return err
	}
	impossible := false
	for i := range r.Spans {
		span := &r.Spans[i]
		span.DeviceNs, span.RecordNs = 0, 0
		for _, m := range span.marks {
			elapsed := r.deviceNs[m[1]] - r.deviceNs[m[0]]
			if elapsed < 0 {
				elapsed, impossible = math.NaN(), true
			}
			span.DeviceNs += elapsed
			span.RecordNs += r.hostNs[m[1]] - r.hostNs[m[0]]
		}
	}
	if impossible || r.hasTimer && len(r.Spans) > 0 && math.IsNaN(r.Spans[0].DeviceNs) {
		r.Dropped++
	}
	return nil
}

// Run is one whole execution.
func (r *Recording) Run() error {
	if err := r.Submit(); err != nil {
		return err
	}
	if err := r.Wait(); err != nil {
		return err
	}
	return r.Finish()
}

// Close frees the recording, which must not be running.
func (r *Recording) Close() error { return errors.Join(r.commands.Close(), r.constants.Close()) }

// RunAndClose executes commands that have no Marks once, and frees them.
func RunAndClose(commands Commands) error {
	recording := Recording{commands: commands}
	return errors.Join(recording.Run(), recording.Close())
}

// flattener replaces Sections with Marks, or with nothing.
type flattener struct {
	timers Timers
	limits Limits
	steps  []Step
	spans  []Span
	marks  int
	err    error
}

func (f *flattener) add(parent string, steps []Step) {
	repeats := map[string]int{}
	for _, step := range steps {
		section, isSection := step.(Section)
		overlap, isOverlap := step.(Overlap)
		switch {
		case isOverlap:
			parts := make([]Part, len(overlap.Parts))
			for i, part := range overlap.Parts {
				parts[i] = Part{f.untimed(part.Upload), f.untimed(part.Work), f.untimed(part.Download)}
			}
			f.steps = append(f.steps, Overlap{parts})
		case !isSection:
			if f.err == nil {
				f.err = check(step, f.limits)
			}
			f.steps = append(f.steps, step)
		case f.timers != SectionTimers:
			f.add(parent, section.Steps)
		default:
			name := section.Name
			if section.Apart {
				repeats[name]++
				name = fmt.Sprintf("%s#%d", name, repeats[name])
			}
			f.timed(path.Join(parent, name), name, section.Steps)
		}
	}
}

// untimed returns steps with their Sections opened.
func (f *flattener) untimed(steps []Step) []Step {
	inner := flattener{limits: f.limits}
	inner.add("", steps)
	f.err = cmp.Or(f.err, inner.err)
	return inner.steps
}

func (f *flattener) timed(spanPath, label string, steps []Step) {
	index := slices.IndexFunc(f.spans, func(s Span) bool { return s.Path == spanPath })
	if index < 0 {
		index, f.spans = len(f.spans), append(f.spans, Span{Path: spanPath})
	}
	begin := f.mark(Mark{Begins: true, Label: label})
	f.add(spanPath, steps)
	end := f.mark(Mark{Label: label})
	f.spans[index].marks = append(f.spans[index].marks, [2]int{begin, end})
}

func (f *flattener) mark(m Mark) int {
	f.steps = append(f.steps, m)
	f.marks++
	return f.marks - 1
}

// check finds what a driver would get wrong in silence.
func check(step Step, limits Limits) error {
	switch s := step.(type) {
	case Dispatch:
		for axis, groups := range s.Groups {
			if groups == 0 || groups > limits.MaxGroups[axis] {
				return Unsupported("%d workgroups along axis %d; the device takes 1 to %d", groups, axis, limits.MaxGroups[axis])
			}
		}
		for _, buffer := range s.Buffers {
			if buffer.Size() > limits.MaxBufferBytes {
				return Unsupported("a buffer of %d bytes; the device binds at most %d", buffer.Size(), limits.MaxBufferBytes)
			}
			if _, offset := Locate(buffer); offset%WindowAlign != 0 {
				return fmt.Errorf("a kernel binds a window at offset %d, which is no multiple of %d", offset, WindowAlign)
			}
		}
	case Copy:
		if s.Dst.Size() != s.Src.Size() {
			return fmt.Errorf("a copy of %d bytes into %d", s.Src.Size(), s.Dst.Size())
		}
	}
	return nil
}
