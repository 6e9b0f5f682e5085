package collect

import (
	"fmt"
	"slices"
	"strings"

	"vkperf/collect/protocol"
	"vkperf/collect/sample"
	"vkperf/collect/verify"
	"vkperf/gpu"
	"vkperf/kernels/catalog"
)

// A state is what has become of a case so far.
type state int

const (
	passed state = iota + 1
	unverified
	failed
	skipped
	omitted
)

// results writes how each case ended, and tells the user what they should hear at once.
type results struct {
	workloads catalog.Catalog
	sinks     Sinks
	redact    func(string) string // takes private paths out of a fact
	states    map[sample.Case]state
	said      map[string]bool
}

func newResults(r *Run, sinks Sinks) *results {
	return &results{workloads: r.workloads, sinks: sinks, redact: r.withoutPrivatePaths, states: map[sample.Case]state{}, said: map[string]bool{}}
}

// record writes how a task ended in a round. cause is the error that it ended in, if any.
func (r *results) record(t *task, round int, o protocol.Outcome, cause error) error {
	switch {
	case cause != nil:
		return r.fail(t.Case, round, sample.FactError, cause.Error())
	case o.Mismatch != "":
		return r.fail(t.Case, round, sample.FactMismatch, o.Mismatch)
	case o.Omitted:
		r.states[t.Case] = omitted
		return nil
	case o.Skipped != "":
		return r.skip(t.Case, o.Skipped, t.DefaultOnly)
	}
	r.states[t.Case] = unverified
	if slices.ContainsFunc(o.Set.Facts, func(f sample.Fact) bool { return f.Name == sample.FactVerified }) {
		r.states[t.Case] = passed
	}
	return r.write(o.Set)
}

// ended reports whether a case has failed or been skipped, and so takes no part in later rounds.
func (r *results) ended(c sample.Case) bool { return r.states[c] >= failed }

func (r *results) failed(c sample.Case) bool { return r.states[c] == failed }

// measured reports whether a case has run, and has not ended since.
func (r *results) measured(c sample.Case) bool {
	return r.states[c] == passed || r.states[c] == unverified
}

// hasCases reports whether any case of a device has run.
func (r *results) hasCases(device sample.Case) bool {
	for c, s := range r.states {
		if c.Backend == device.Backend && c.Device == device.Device && s != skipped {
			return true
		}
	}
	return false
}

func (r *results) fail(c sample.Case, round int, name, reason string) error {
	r.states[c] = failed
	facts := []sample.Fact{{Case: c, Round: int32(round), Name: name, Value: reason}}
	text := reason
	if name == sample.FactMismatch {
		facts = append(facts, sample.Fact{Case: c, Round: int32(round), Name: sample.FactVerified, Value: sample.VerifiedFailed})
		text = "wrong result in " + strings.ReplaceAll(reason, verify.Separator, "\n")
	}
	if !r.firstTime(name, c.Backend, c.Device, c.Workload) { // the first has shown the details
		text, _, _ = strings.Cut(text, "\n")
	}
	r.sinks.Notice(fmt.Sprintf("FAILED %s: %s", r.describe(c), strings.ReplaceAll(text, "\n", "\n    ")))
	return r.writeFacts(facts...)
}

// skip tells the user, unless the case is optional: only a default sweep wanted it.
func (r *results) skip(c sample.Case, reason string, optional bool) error {
	r.states[c] = skipped
	if !optional && r.firstTime(reason, c.Backend, c.Device, c.Workload) {
		r.sinks.Notice(fmt.Sprintf("skipped %s: %s", r.describe(c), reason))
	}
	return r.writeFacts(sample.Fact{Case: c, Name: sample.FactSkipped, Value: reason})
}

// relay passes on what was printed in a child, each line once a run.
func (r *results) relay(device gpu.Info, printed string) {
	const mostLines = 20
	lines := 0
	for line := range strings.Lines(printed) {
		line = strings.TrimSpace(line)
		if line != "" && lines < mostLines && r.firstTime(line) {
			r.sinks.Notice(fmt.Sprintf("%s: %s", device.API, line))
			lines++
		}
	}
}

func (r *results) firstTime(parts ...string) bool {
	key := strings.Join(parts, "\x00")
	first := !r.said[key]
	r.said[key] = true
	return first
}

func (r *results) describe(c sample.Case) string {
	what := strings.Join(strings.Fields(strings.Join([]string{c.Workload, c.Params, c.Variant}, " ")), " ")
	if c.Size > 0 {
		what += ", size " + r.workloads.Named(c.Workload).SizeName(c.Size) + ","
	}
	return strings.TrimSpace(fmt.Sprintf("%s on %s (%s)", what, c.Device, c.Backend))
}

func (r *results) writeFacts(facts ...sample.Fact) error { return r.write(sample.Set{Facts: facts}) }

func (r *results) write(set sample.Set) error {
	for i := range set.Facts {
		set.Facts[i].Value = r.redact(set.Facts[i].Value)
	}
	return r.sinks.Write(set)
}

func (r *results) summary() Summary {
	count := map[state]int{}
	for _, s := range r.states {
		count[s]++
	}
	return Summary{Passed: count[passed], Unverified: count[unverified], Failed: count[failed], Skipped: count[skipped]}
}
