// Package verify compares what an execution wrote with the right answer, and
// finds the faults that one right answer can hide.
package verify

import (
	"cmp"
	"encoding/binary"
	"fmt"

	"github.com/zeebo/xxh3"

	"vkperf/collect/host"
	"vkperf/collect/route"
	"vkperf/collect/sample"
	"vkperf/gpu"
	"vkperf/kernels"
)

// Outputs are filled with one marker before the first check and the other before
// the second, so a byte that is never written cannot be right both times.
const (
	FirstMarker  = 0xa5
	SecondMarker = 0x5a
)

// A Mismatch is the error of an output that differs from the right answer. It says how.
type Mismatch string

func (m Mismatch) Error() string { return string(m) }

// A Digest stands for one buffer of one case, with certain contents.
type Digest = xxh3.Uint128

// A Pass is an output that was found right.
type Pass struct {
	Digest    Digest
	Differing float64 // the share of its values that are not identical to the reference's
}

// A Verifier compares outputs with the right answer, byte by byte. It remembers
// the digest of each output that passed, and accepts the same bytes again without
// the reference. The reference is thus computed once a run for each input.
type Verifier struct {
	SaveDir string // where wrong outputs are written; nowhere when empty

	passed    map[Digest]Pass
	fresh     []Pass
	differing map[string]float64 // the largest Pass.Differing in this process, by kernelOf
}

// New returns a Verifier that accepts the outputs which passed in other processes of the run.
func New(passed []Pass) *Verifier {
	v := &Verifier{passed: map[Digest]Pass{}, differing: map[string]float64{}}
	for _, pass := range passed {
		v.passed[pass.Digest] = pass
	}
	return v
}

// TakeFresh returns the outputs that have passed since the last call.
func (v *Verifier) TakeFresh() []Pass {
	fresh := v.fresh
	v.fresh = nil
	return fresh
}

// Differing is the largest share of values that were not identical to the
// reference's, in any output of a request that Outputs has passed.
func (v *Verifier) Differing(w *kernels.Workload, request kernels.Request) float64 {
	return v.differing[kernelOf(w, request)]
}

// Possible reports whether a batch has outputs, and a right answer for each.
func Possible(batch *kernels.Batch) bool {
	outputs := 0
	for _, b := range batch.Buffers {
		if !b.IsOutput() {
			continue
		}
		if b.Expect == nil {
			return false
		}
		outputs++
	}
	return outputs > 0
}

// Outputs checks every output that has a right answer, where the program would
// read it. data is the batch of request, whose outputs held marker before it ran.
func (v *Verifier) Outputs(w *kernels.Workload, request kernels.Request, data *route.Data, marker byte) error {
	for i, declared := range data.Batch.Buffers {
		pass, known, err := v.check(output{w, request, data.Batch, declared, data.Output(i), marker})
		if err != nil {
			return err
		}
		if !known {
			v.remember(pass)
		}
		key := kernelOf(w, request)
		v.differing[key] = max(v.differing[key], pass.Differing)
	}
	return nil
}

// Knows reports whether every output of a batch has passed before, so that Outputs will ask for no right answer.
func (v *Verifier) Knows(w *kernels.Workload, request kernels.Request, data *route.Data) (bool, error) {
	for i, declared := range data.Batch.Buffers {
		if declared.Expect == nil {
			continue
		}
		digest, err := digestOf(identity(w, request), declared, data.Output(i))
		if _, known := v.passed[digest]; !known || err != nil {
			return false, err
		}
	}
	return true, nil
}

// OnGivenInputs is Outputs for a batch whose inputs do not follow from its request, so that nothing can be remembered of it.
func (v *Verifier) OnGivenInputs(w *kernels.Workload, request kernels.Request, batch *kernels.Batch, buffers []gpu.Buffer, marker byte) error {
	forgetful := &Verifier{SaveDir: v.SaveDir}
	for i, declared := range batch.Buffers {
		if _, _, err := forgetful.check(output{w, request, batch, declared, buffers[i], marker}); err != nil {
			return err
		}
	}
	return nil
}

// An output is one buffer of a batch that has run.
type output struct {
	workload *kernels.Workload
	request  kernels.Request
	batch    *kernels.Batch
	declared kernels.Buffer
	buffer   gpu.Buffer
	marker   byte // what it held before
}

// check returns a Mismatch for a wrong output. known says that there was no need
// for the reference: the same bytes have passed before, or there is no right answer.
func (v *Verifier) check(o output) (pass Pass, known bool, err error) {
	if o.declared.Expect == nil {
		return Pass{}, true, nil
	}
	digest, err := digestOf(identity(o.workload, o.request), o.declared, o.buffer)
	if err != nil {
		return Pass{}, false, err
	}
	if pass, known := v.passed[digest]; known {
		return pass, true, nil
	}
	differences, err := differencesOf(o)
	if err == nil && o.batch.Fault != nil {
		err = o.batch.Fault()
	}
	if err != nil {
		return Pass{}, false, err
	}
	if wrong := differences.verdict(o.workload.Unit); wrong != nil {
		return Pass{}, false, cmp.Or(v.save(o), wrong)
	}
	return Pass{digest, shareOf(o.declared, differences.near)}, false, nil
}

func (v *Verifier) remember(pass Pass) {
	v.passed[pass.Digest], v.fresh = pass, append(v.fresh, pass)
}

// unpadded cuts a buffer's padding from its range at offset.
func unpadded(declared kernels.Buffer, offset uint64, data []byte) []byte {
	end := declared.Bytes - declared.Padding
	return data[:min(uint64(len(data)), end-min(offset, end))]
}

// identity is all that decides a case's right answer; its nonce stands for the run. Params at
// their defaults are left out. The CPU, which has only some of the params, so shares the GPUs' digests.
func identity(w *kernels.Workload, request kernels.Request) string {
	params := sample.Params(w.AnswerParams(request.Params))
	return fmt.Sprintf("%q %d %q %d %d", w.Name, request.Size, params, request.Seed, request.Nonce)
}

// kernelOf tells apart the kernels that share a right answer.
func kernelOf(w *kernels.Workload, request kernels.Request) string {
	return identity(w, request) + sample.Params(request.Params).String()
}

func digestOf(identity string, declared kernels.Buffer, buffer gpu.Buffer) (Digest, error) {
	buffer, err := inOrder(declared, buffer)
	if err != nil {
		return Digest{}, err
	}
	const each = 16
	ranges := make([]byte, each*kernels.CeilDiv(buffer.Size(), kernels.RangeBytes))
	err = host.Scan(buffer, func(offset uint64, data []byte) {
		sum, slot := xxh3.Hash128(unpadded(declared, offset, data)), ranges[offset/kernels.RangeBytes*each:]
		binary.LittleEndian.PutUint64(slot, sum.Lo)
		binary.LittleEndian.PutUint64(slot[8:], sum.Hi)
	})
	return xxh3.Hash128(fmt.Appendf(ranges, "%q %q %d", identity, declared.Name, buffer.Size())), err
}
