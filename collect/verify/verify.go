// Package verify compares what an execution wrote with the right answer, and
// finds the faults that one right answer can hide.
package verify

import (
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

// A Verifier compares outputs with the right answer, byte by byte. It remembers
// the digest of each output that passed, and accepts the same bytes again without
// the reference. The reference is thus computed once a run.
type Verifier struct {
	passed map[Digest]bool
	fresh  []Digest
}

// New returns a Verifier that accepts the outputs which passed in other processes of the run.
func New(passed []Digest) *Verifier {
	v := &Verifier{passed: map[Digest]bool{}}
	for _, digest := range passed {
		v.passed[digest] = true
	}
	return v
}

// TakeFresh returns the digests that have passed since the last call.
func (v *Verifier) TakeFresh() []Digest {
	fresh := v.fresh
	v.fresh = nil
	return fresh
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
		digest, known, err := v.check(output{w, request, data.Batch, declared, data.Output(i), marker})
		if err != nil {
			return err
		}
		if !known {
			v.remember(digest)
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
func (v *Verifier) check(o output) (digest Digest, known bool, err error) {
	if o.declared.Expect == nil {
		return digest, true, nil
	}
	digest, err = digestOf(identity(o.workload, o.request), o.declared, o.buffer)
	if err != nil || v.passed[digest] {
		return digest, true, err
	}
	return digest, false, compare(o)
}

func (v *Verifier) remember(digest Digest) {
	v.passed[digest], v.fresh = true, append(v.fresh, digest)
}

func compare(o output) error {
	differences := newDifferences(o.declared, o.marker)
	if err := host.Scan(o.buffer, differences.compare); err != nil {
		return err
	}
	if o.batch.Fault != nil {
		if err := o.batch.Fault(); err != nil {
			return err
		}
	}
	if differences.bytes > 0 {
		return Mismatch(differences.describe(o.workload.Unit))
	}
	return nil
}

// unpadded cuts a buffer's padding from its range at offset.
func unpadded(declared kernels.Buffer, offset uint64, data []byte) []byte {
	end := declared.Bytes - declared.Padding
	return data[:min(uint64(len(data)), end-min(offset, end))]
}

// identity is all that decides a case's right answer within one run. Params at
// their defaults are left out. The CPU, which has only some of the params, so shares the GPUs' digests.
func identity(w *kernels.Workload, request kernels.Request) string {
	params := sample.Params{}
	for _, p := range w.Params {
		if value, set := request.Params[p.Name]; set && value != p.Values[0] {
			params[p.Name] = value
		}
	}
	return fmt.Sprintf("%q %d %q %d", w.Name, request.Size, params, request.Seed)
}

func digestOf(identity string, declared kernels.Buffer, buffer gpu.Buffer) (Digest, error) {
	const each = 16
	ranges := make([]byte, each*kernels.CeilDiv(buffer.Size(), kernels.RangeBytes))
	err := host.Scan(buffer, func(offset uint64, data []byte) {
		sum, slot := xxh3.Hash128(unpadded(declared, offset, data)), ranges[offset/kernels.RangeBytes*each:]
		binary.LittleEndian.PutUint64(slot, sum.Lo)
		binary.LittleEndian.PutUint64(slot[8:], sum.Hi)
	})
	return xxh3.Hash128(fmt.Appendf(ranges, "%q %q %d", identity, declared.Name, buffer.Size())), err
}
