package verify

import (
	"cmp"
	"fmt"
	"slices"

	"vkperf/kernels"
)

// explain looks for the cause of a wrong output, by changing one thing at a time.
// It returns a Mismatch that begins with the cause, or the error that stopped it.
func (e *examination) explain(wrong Mismatch, turn int) error {
	if err := e.intact(e.far); err != nil {
		return err
	}
	repeated := turn == 1 && !e.sameInput && slices.Equal(e.outputs[0], e.outputs[1])
	stray, err := e.guardThatMatters()
	if err != nil {
		return err
	}
	if stray != nil {
		declared := e.batch.Buffers[stray.buffer]
		return Mismatch(fmt.Sprintf("%s: %s's answer depends on bytes outside this buffer, %s: check the index against the size, or make the buffer larger%s%s",
			declared.Name, e.runner(), stray.side, Separator, wrong))
	}
	if turn == 0 {
		outside, err := e.texelsMatter()
		if outside {
			wrong = readsOutside(wrong)
		}
		return cmp.Or(err, error(wrong))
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

// guardThatMatters returns a guard whose bytes change the output, or nil.
func (e *examination) guardThatMatters() (*guard, error) {
	usual, err := e.runAfresh()
	if err != nil {
		return nil, err
	}
	differs := func() (bool, error) {
		got, err := e.runAfresh()
		return !slices.Equal(got, usual), err
	}
	for range 2 { // the output of a kernel with a race differs whatever the guards hold
		if unsteady, err := differs(); unsteady || err != nil {
			return nil, err
		}
	}
	suspects, err := e.suspects(differs)
	if err != nil {
		return nil, err
	}
	for _, g := range suspects {
		if matters, err := g.matters(differs); matters || err != nil {
			return g, err
		}
	}
	return nil, nil
}

// suspects changes all guards at once, and returns them if that changes the
// output. Most wrong kernels read none, and are so spared a search through them.
func (e *examination) suspects(differs func() (bool, error)) ([]*guard, error) {
	all := slices.Concat(e.near, e.far)
	var own []byte
	for _, g := range all {
		own = append(own, g.pattern)
	}
	var suspects []*guard
	for turn := 0; turn < len(patterns) && suspects == nil; turn++ {
		if err := setGuards(all, turn); err != nil {
			return nil, err
		}
		changed, err := differs()
		if err != nil {
			return nil, err
		}
		if changed {
			suspects = all
		}
	}
	for i, g := range all {
		if err := g.set(own[i]); err != nil {
			return nil, err
		}
	}
	return suspects, nil
}

// matters reports whether the output differs when the guard holds any other pattern.
func (g *guard) matters(differs func() (bool, error)) (bool, error) {
	own := g.pattern
	for _, pattern := range patterns {
		if err := g.set(pattern); err != nil {
			return false, err
		}
		if changed, err := differs(); changed || err != nil {
			return changed, err
		}
	}
	return false, g.set(own)
}
