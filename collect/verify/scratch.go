package verify

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"vkperf/collect/host"
	"vkperf/kernels"
)

func (e *examination) staleScratch(wrong Mismatch) Mismatch {
	var names []string
	for _, i := range e.withRole(kernels.Scratch) {
		names = append(names, e.batch.Buffers[i].Name)
	}
	return Mismatch(fmt.Sprintf("%s: %s's answer depends on what its last execution left in scratch memory: clear that in each execution%s%s",
		strings.Join(names, ", "), e.runner(), Separator, wrong))
}

// spoilScratch looks for stale state where a second input cannot show it, because
// both have one answer. It overwrites the words that executions leave behind, and
// expects that answer still. Words that a kernel puts back as they were, and
// counters that differ each time, are its own affair.
func (e *examination) spoilScratch() error {
	scratch := e.withRole(kernels.Scratch)
	if len(scratch) == 0 {
		return nil
	}
	last := make([][]byte, len(e.buffers))
	for _, i := range scratch {
		last[i] = make([]byte, e.buffers[i].Size())
		if err := host.CopyOut(last[i], e.buffers[i]); err != nil {
			return err
		}
	}
	if _, err := e.Run(); err != nil {
		return err
	}
	leftBehind := make([][]bool, len(e.buffers))
	for _, i := range scratch {
		leftBehind[i] = make([]bool, kernels.CeilDiv(e.buffers[i].Size(), 4))
		if err := host.Scan(e.buffers[i], findLeftBehind(e.batch.Buffers[i], last[i], leftBehind[i])); err != nil {
			return err
		}
	}
	for _, pattern := range patterns {
		for _, i := range scratch {
			if err := e.overwrite(i, leftBehind[i], pattern, last[i]); err != nil {
				return err
			}
		}
		if _, err := e.Run(); err != nil {
			return err
		}
		err := e.judge(0)
		if wrong, is := errors.AsType[Mismatch](err); is {
			return e.staleScratch(wrong)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// findLeftBehind marks the words that are as they were after the last execution, and not as they were at first.
func findLeftBehind(declared kernels.Buffer, last []byte, words []bool) kernels.Range {
	return func(offset uint64, now []byte) {
		first := make([]byte, len(now))
		initial(declared)(offset, first)
		for at := 0; at+4 <= len(now); at += 4 {
			word := now[at : at+4]
			words[(offset+uint64(at))/4] = bytes.Equal(word, last[offset+uint64(at):][:4]) && !bytes.Equal(word, first[at:at+4])
		}
	}
}

// overwrite sets some words of a buffer to a pattern. room has the buffer's size.
func (e *examination) overwrite(index int, words []bool, pattern byte, room []byte) error {
	if err := host.CopyOut(room, e.buffers[index]); err != nil {
		return err
	}
	for at := range room {
		if words[at/4] {
			room[at] = pattern
		}
	}
	return e.buffers[index].Write(func(offset uint64, data []byte) { copy(data, room[offset:]) })
}
