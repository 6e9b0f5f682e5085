package verify

import (
	"errors"
	"fmt"

	"vkperf/collect/host"
	"vkperf/gpu"
	"vkperf/kernels"
)

// largestResult is the bytes up to which an output that does not grow with each unit is taken for a reduction's.
const largestResult = 64 << 10

// spoilResults finds a user's reduction that starts from what its output held. A maximum
// beats both markers, and is right, but every later sample would find its work done.
func (e *examination) spoilResults() error {
	for _, i := range e.withRole(kernels.Out) {
		declared := e.batch.Buffers[i]
		if e.subject.Workload.FromFile && declared.UnitBytes == 0 && declared.Bytes <= largestResult && declared.Sort == nil && declared.Compare == nil {
			if err := e.spoilResult(i); err != nil {
				return err
			}
		}
	}
	return nil
}

func (e *examination) spoilResult(index int) error {
	declared := e.batch.Buffers[index]
	right, err := e.runFrom(index, FirstMarker)
	if err != nil {
		return err
	}
	for _, pattern := range patterns {
		got, err := e.runFrom(index, pattern)
		if err != nil {
			return err
		}
		keepUnwritten(got, right, pattern, max(declared.ElementBytes, 1))
		_, _, err = e.verifier.check(output{e.subject.Workload, e.request, e.batch, declared, got, FirstMarker})
		if wrong, is := errors.AsType[Mismatch](err); is {
			return Mismatch(fmt.Sprintf(`%s: %s's answer depends on what this "out" buffer held before, so later samples would time other work: `+
				`set it in each execution, or give it role = "inplace" and a fill%s%s`, declared.Name, e.runner(), Separator, wrong))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// runFrom executes with one output full of a pattern, and returns what it then holds.
func (e *examination) runFrom(index int, pattern byte) (gpu.HostBuffer, error) {
	if err := errors.Join(e.fill(kernels.InPlace, kernels.Out), host.Fill(e.buffers[index], host.Constant(pattern))); err != nil {
		return nil, err
	}
	if _, err := e.execution.Run(); err != nil {
		return nil, err
	}
	return wholeOutput(e.batch.Buffers[index], e.buffers[index])
}

// keepUnwritten gives got the values of right from which it differs only in bits that
// neither execution wrote: those hold the pattern in got, and FirstMarker in right.
func keepUnwritten(got, right []byte, pattern byte, valueBytes int) {
	for at := 0; at+valueBytes <= len(got); at += valueBytes {
		var written byte
		for i := at; i < at+valueBytes; i++ {
			written |= (got[i] ^ right[i]) & ((got[i] ^ pattern) | (right[i] ^ FirstMarker))
		}
		if written == 0 {
			copy(got[at:], right[at:at+valueBytes])
		}
	}
}
