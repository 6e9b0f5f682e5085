package worker

import (
	"errors"

	"vkperf/collect/protocol"
	"vkperf/gpu"
)

// compileOnly sets a task's GPU part up, and executes nothing.
func (w *worker) compileOnly(t protocol.Task) (protocol.Outcome, error) {
	spec := w.specsFor(t)[0]
	if err := w.fitsMemory([]partSpec{spec}, false); err != nil {
		return protocol.Outcome{}, err
	}
	p, err := w.setUpPart(spec)
	if mistake, is := errors.AsType[gpu.CompileError](err); is {
		return protocol.Outcome{CompileError: mistake.Error()}, nil
	}
	if err != nil {
		return protocol.Outcome{}, err
	}
	return protocol.Outcome{}, p.Close()
}
