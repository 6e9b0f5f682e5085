package verify

import (
	"fmt"
	"slices"

	"vkperf/kernels"
)

// explain looks for the cause of a wrong output, by changing one thing at a time.
// It returns a Mismatch that begins with the cause, or the error that stopped it.
func (e *examination) explain(wrong Mismatch, turn int) error {
	repeated := turn == 1 && !e.sameInput && slices.Equal(e.outputs[0], e.outputs[1])
	stray, err := e.guardThatMatters(turn)
	if err != nil {
		return err
	}
	if stray != nil {
		declared := e.batch.Buffers[stray.buffer]
		side := stray.side()
		if !stray.before && e.request.Device != nil {
			side += " (or at an index below zero)" // which may wrap round to there
		}
		return Mismatch(fmt.Sprintf("%s: %s's answer depends on bytes outside this buffer, %s: check the index against the size, or make the buffer larger%s%s",
			declared.Name, e.runner(), side, Separator, wrong))
	}
	if turn == 0 {
		return wrong
	}
	if len(e.withRole(kernels.Scratch)) > 0 {
		if _, err := e.runAfresh(); err != nil {
			return err
		}
		if e.judge(0) == nil {
			return e.staleScratch(wrong)
		}
	}
	switch {
	case repeated:
		return Mismatch(fmt.Sprintf("%s%son a second input %s gave the first one's output again: it must not remember its answer", wrong, Separator, e.runner()))
	case e.request.Seed != e.subject.Request.Seed:
		return Mismatch(fmt.Sprintf("%s%sthat was on a second input, which --seed %d gives", wrong, Separator, e.request.Seed))
	}
	return wrong
}

// runAfresh executes with the scratch buffers as they first were, and returns the outputs' digests.
func (e *examination) runAfresh() ([]Digest, error) {
	if err := e.fill(kernels.Scratch); err != nil {
		return nil, err
	}
	if _, err := e.Run(); err != nil {
		return nil, err
	}
	return e.digests(kernels.Out, kernels.InPlace)
}

// guardThatMatters returns a guard whose bytes change the output, or nil. turn's guards are in place.
func (e *examination) guardThatMatters(turn int) (*guard, error) {
	usual, err := e.runAfresh()
	if err != nil {
		return nil, err
	}
	differs := func() (bool, error) {
		got, err := e.runAfresh()
		return !slices.Equal(got, usual), err
	}
	for other := range patterns {
		if err := setGuards(e.near, other); err != nil {
			return nil, err
		}
		changed, err := differs()
		if err != nil {
			return nil, err
		}
		if changed {
			return e.firstToMatter(turn, other, differs)
		}
	}
	return nil, nil
}

// firstToMatter goes from one turn's guards to another's, a guard at a time, until the output differs.
func (e *examination) firstToMatter(from, to int, differs func() (bool, error)) (*guard, error) {
	if err := setGuards(e.near, from); err != nil {
		return nil, err
	}
	for range 2 { // the output of a kernel with a race differs whatever the guards hold
		if unsteady, err := differs(); unsteady || err != nil {
			return nil, err
		}
	}
	for _, guard := range e.near {
		if err := guard.set(patternOf(guard.buffer, to)); err != nil {
			return nil, err
		}
		if changed, err := differs(); changed || err != nil {
			return guard, err
		}
	}
	return nil, nil
}
