package collect

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"vkperf/collect/sample"
	"vkperf/gpu"
)

// settle records how a task ended.
func (c *conductor) settle(t *task, round int, o outcome, cause error) error {
	c.digests = append(c.digests, o.Passed...)
	if o.Ladder != nil {
		c.ladders[seriesOf(t)] = o.Ladder
	}
	switch {
	case cause != nil:
		c.hung[seriesOf(t)] = errors.Is(cause, errHung)
		return c.fail(t.Case, round, sample.FactError, cause.Error())
	case o.Mismatch != "":
		return c.fail(t.Case, round, sample.FactMismatch, o.Mismatch)
	case o.Skipped != "":
		return c.skip(t, o.Skipped)
	}
	t.Admitted, c.states[t.Case] = true, unverified
	if slices.ContainsFunc(o.Set.Facts, func(f sample.Fact) bool { return f.Name == sample.FactVerified }) {
		c.states[t.Case] = passed
	}
	return c.write(o.Set)
}

func (c *conductor) fail(which sample.Case, round int, name, reason string) error {
	c.states[which] = failed
	facts := []sample.Fact{{Case: which, Round: int32(round), Name: name, Value: reason}}
	text := reason
	if name == sample.FactMismatch {
		facts = append(facts, sample.Fact{Case: which, Round: int32(round), Name: sample.FactVerified, Value: sample.VerifiedFailed})
		text = "wrong result in " + strings.ReplaceAll(reason, mismatchSeparator, "\n")
	}
	if !c.firstTime(name, which.Backend, which.Device, which.Workload) { // the first has shown the details
		text, _, _ = strings.Cut(text, "\n")
	}
	c.Notice(fmt.Sprintf("FAILED %s: %s", describe(which), strings.ReplaceAll(text, "\n", "\n    ")))
	return c.writeFacts(facts...)
}

// skip tells the user, unless only a default sweep wanted the case.
func (c *conductor) skip(t *task, reason string) error {
	c.states[t.Case] = skipped
	if !t.Optional && c.firstTime(reason, t.Backend, t.Device, t.Workload) {
		c.Notice(fmt.Sprintf("skipped %s: %s", describe(t.Case), reason))
	}
	return c.writeFacts(sample.Fact{Case: t.Case, Name: sample.FactSkipped, Value: reason})
}

// relay passes on what was printed in a child, each line once a run.
func (c *conductor) relay(device gpu.Info, printed string) {
	const mostLines = 20
	lines := 0
	for line := range strings.Lines(printed) {
		if line = strings.TrimSpace(line); line != "" && lines < mostLines && c.firstTime(line) {
			c.Notice(fmt.Sprintf("%s: %s", device.API, line))
			lines++
		}
	}
}

func (c *conductor) firstTime(parts ...string) bool {
	key := strings.Join(parts, "\x00")
	first := !c.said[key]
	c.said[key] = true
	return first
}

func describe(c sample.Case) string {
	what := strings.Join(strings.Fields(strings.Join([]string{c.Workload, c.Params, c.Variant}, " ")), " ")
	if c.Size > 0 {
		what += fmt.Sprint(", size ", c.Size, ",")
	}
	return strings.TrimSpace(fmt.Sprintf("%s on %s (%s)", what, c.Device, c.Backend))
}

func (c *conductor) writeFacts(facts ...sample.Fact) error { return c.write(sample.Set{Facts: facts}) }

func (c *conductor) write(set sample.Set) error {
	for i := range set.Facts {
		set.Facts[i].Value = c.withoutPrivatePaths(set.Facts[i].Value)
	}
	return c.Write(set)
}

func (c *conductor) summary() Summary {
	count := map[state]int{}
	for _, s := range c.states {
		count[s]++
	}
	return Summary{Passed: count[passed], Unverified: count[unverified], Failed: count[failed], Skipped: count[skipped]}
}
