package worker

import (
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"vkperf/collect/protocol"
	"vkperf/collect/sample"
	"vkperf/gpu"
	"vkperf/gpu/clock"
	"vkperf/kernels"
	"vkperf/kernels/file/source"
)

// machineCode is what a compiler that needs no open device made of a source. It is
// kept in the run's folder, so that no other process of the run compiles that source again.
type machineCode struct {
	Binary *gpu.Binary
	Took   time.Duration

	// Where there is no Binary, one of these says why.
	Refusal     *gpu.CompileError
	Unsupported gpu.UnsupportedError
}

// machineCodeOf compiles a source for a device that has an Architecture, or finds it compiled.
func machineCodeOf(s gpu.Source, device gpu.Info, buildDir string) (code machineCode, err error) {
	if err := s.Fits(device.Limits); err != nil {
		return code, err
	}
	key := fmt.Sprintf("machine code %s %s %q %q %q %q %q %s", device.API, device.Architecture, s.Name, s.Entry, s.Options, s.Defines(), s.Variables(), s.Code)
	kept, err := source.Folder{BuildDir: buildDir}.Keep(key, func() ([]byte, error) {
		begin := clock.Now()
		binary, err := driverOf(device.API).Compile(device, s)
		made := machineCode{Binary: binary, Took: clock.Now() - begin}
		if err != nil && !errors.As(err, &made.Unsupported) {
			refusal, refused := errors.AsType[gpu.CompileError](err)
			if !refused {
				return nil, err
			}
			made.Refusal = &refusal
		}
		return json.Marshal(made)
	})
	if err == nil {
		err = json.Unmarshal(kept, &code)
	}
	switch {
	case err != nil:
		return code, err
	case code.Refusal != nil:
		return code, *code.Refusal
	case code.Unsupported != "":
		return code, code.Unsupported
	}
	return code, nil
}

// compileAhead compiles a task's kernels for the process that will time them. It
// executes nothing. Where that needs the device, the driver's own cache carries the result.
func (w *worker) compileAhead(t protocol.Task) protocol.Outcome {
	request := kernels.Request{Variant: t.Variant, Size: t.Size, Params: sample.ParseParams(t.Params), Device: &w.job.Device}
	batch, err := w.workloads.Named(t.Workload).Batch(request)
	if err == nil {
		_, err = batch.Plan(nil, w.compileAndDrop)
	}
	if refusal, refused := errors.AsType[gpu.CompileError](err); refused {
		return protocol.Outcome{CompileError: refusal.Brief()}
	}
	if err != nil { // a limit of the device, or values that the kernel file cannot work with
		return protocol.Outcome{Skipped: err.Error()}
	}
	return protocol.Outcome{}
}

func (w *worker) compileAndDrop(s gpu.Source) (gpu.Kernel, error) {
	if w.device == nil {
		_, err := machineCodeOf(s, w.job.Device, w.job.BuildDir)
		return nil, err
	}
	kernel, err := w.device.NewKernel(s)
	if err != nil {
		return nil, err
	}
	return nil, kernel.Close()
}
