package verify

import (
	"errors"
	"fmt"
	"slices"

	"vkperf/kernels"
)

// onSecondInput says which input each turn runs on. The input changes in both
// directions, because a stale maximum shows only when the true one falls.
var onSecondInput = [len(patterns)]bool{false, true, true, false, false}

// An examination is the thorough check of one subject.
type examination struct {
	*Guarded
	verifier *Verifier

	inputs     []Digest // of the In buffers, as they were filled
	firstInput []Digest // of all inputs, on the first turn
	sameInput  bool     // the input does not follow the seed

	outputs [2][]Digest        // what the first and the second input gave
	lax     [2]map[string]bool // the outputs whose tolerance proves nothing on each
}

// Thoroughly executes a subject on two inputs, with its scratch buffers carried
// over and its guards changed each time. It returns a Mismatch for a wrong
// output, a stray access, a changed input, or a tolerance that proves nothing.
func (v *Verifier) Thoroughly(g *Guarded) error {
	e := &examination{Guarded: g, verifier: v, lax: [2]map[string]bool{{}, {}}}
	for _, guard := range g.far {
		if err := guard.set(farPattern + byte(guard.buffer%32)); err != nil {
			return err
		}
	}
	for turn := range patterns {
		if err := e.takeTurn(turn); err != nil {
			return err
		}
	}
	if err := g.intact(g.far); err != nil {
		return err
	}
	if !Possible(g.batch) {
		return nil
	}
	if err := e.keepsToItsRange(); err != nil {
		return err
	}
	if err := e.guardTexels(); err != nil {
		return err
	}
	if err := e.spoilResults(); err != nil {
		return err
	}
	if e.sameInput || slices.Equal(e.outputs[0], e.outputs[1]) {
		if err := e.spoilScratch(); err != nil {
			return err
		}
	}
	if e.sameInput && e.subject.Device == nil && e.subject.Workload.FromFile {
		return e.varyInput()
	}
	return nil
}

// varyInput looks for a baseline that remembers its answer to an input that has no seed. A kernel
// could only do so in scratch memory. The varied input may be one that the user's code was not
// written for, so it fails nothing but the very same output, where the reference gives another.
func (e *examination) varyInput() error {
	request := e.subject.Request
	request.Varied, request.Nonce = true, request.Nonce+2
	if err := e.load(request); err != nil {
		return err
	}
	if _, err := e.Run(); err != nil {
		return err
	}
	outputs, err := e.digests(kernels.Out, kernels.InPlace)
	if err != nil || !slices.Equal(outputs, e.outputs[0]) {
		return err
	}
	if wrong, is := errors.AsType[Mismatch](e.judge(1)); is {
		return Mismatch(fmt.Sprintf("%s%swith the input's last unit changed, %s gave the same output again: it must not remember its answer", wrong, Separator, e.runner()))
	}
	return nil
}

func (e *examination) takeTurn(turn int) (err error) {
	second := onSecondInput[turn]
	if turn == 0 || second != onSecondInput[turn-1] && !e.sameInput {
		if err := e.changeInput(turn); err != nil {
			return err
		}
	}
	if err := setGuards(e.near, turn); err != nil {
		return err
	}
	if _, err := e.Run(); err != nil {
		return err
	}
	if err := e.intact(e.near); err != nil {
		return err
	}
	if err := e.inputsUnchanged(); err != nil {
		return err
	}
	input := 0
	if second {
		input = 1
	}
	if turn < 2 {
		e.outputs[input], err = e.digests(kernels.Out, kernels.InPlace)
		if err != nil {
			return err
		}
	}
	err = e.judge(input)
	if wrong, is := errors.AsType[Mismatch](err); is {
		return e.explain(wrong, turn)
	}
	if err != nil {
		return err
	}
	return e.toleranceProves()
}

func (e *examination) changeInput(turn int) error {
	request := e.subject.Request
	if onSecondInput[turn] {
		request.Seed, request.Nonce = request.Seed+1, request.Nonce+1
	}
	if turn > 0 {
		if err := e.load(request); err != nil {
			return err
		}
	}
	in, err := e.digests(kernels.In)
	if err != nil {
		return err
	}
	inPlace, err := e.digests(kernels.InPlace)
	e.inputs = in
	switch all := slices.Concat(in, inPlace); {
	case turn == 0:
		e.firstInput = all
	case onSecondInput[turn] && len(all) > 0 && slices.Equal(all, e.firstInput):
		e.sameInput, e.request = true, e.subject.Request // and so the answer that has passed already holds
	}
	return err
}

func (e *examination) inputsUnchanged() error {
	now, err := e.digests(kernels.In)
	if err != nil {
		return err
	}
	for n, i := range e.withRole(kernels.In) {
		if now[n] != e.inputs[n] {
			return changedInput(e.batch.Buffers[i], e.subject.Request)
		}
	}
	return nil
}

// judge compares the outputs with the right answer, and notes those that pass under a tolerance that proves nothing.
func (e *examination) judge(input int) error {
	for i, declared := range e.batch.Buffers {
		o := output{e.subject.Workload, e.request, e.batch, declared, e.buffers[i], FirstMarker}
		pass, known, err := e.verifier.check(o)
		if err != nil {
			return err
		}
		switch {
		case known:
		case provesNothing(declared, FirstMarker):
			e.lax[input][declared.Name] = true
		default:
			e.verifier.remember(pass)
		}
	}
	return nil
}

// toleranceProves fails a tolerance only if it is too wide for both inputs: a few values may be small by chance.
func (e *examination) toleranceProves() error {
	for _, declared := range e.batch.Buffers {
		if e.lax[0][declared.Name] && e.lax[1][declared.Name] {
			test := "tolerance"
			if declared.Compare != nil {
				test = "compare function"
			}
			return Mismatch(fmt.Sprintf("%s: its %s proves nothing, since a kernel that wrote zeros, or nothing at all, would pass: "+
				"make it stricter, or choose an input that gives larger values", declared.Name, test))
		}
	}
	return nil
}
