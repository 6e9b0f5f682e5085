package worker

import (
	"cmp"
	"fmt"
	"math"
	"time"

	"vkperf/collect/host"
	"vkperf/collect/protocol"
	"vkperf/collect/route"
	"vkperf/collect/sample"
	"vkperf/collect/timing"
	"vkperf/gpu"
	"vkperf/kernels"
)

// admit returns an UnsupportedError for a case that would not fit in memory, or
// would run for too long. To find out, it runs smaller sizes, and returns the series' growth with those added.
func (w *worker) admit(t protocol.Task) (timing.Growth, error) {
	if t.Admitted {
		return t.Growth, nil
	}
	if !w.job.Settings.VerifyOnly {
		if err := w.device.findFullSpeed(); err != nil {
			return t.Growth, err
		}
	}
	specs := w.specsFor(t)
	if err := w.fitsMemory(specs, t.Optional); err != nil {
		return t.Growth, err
	}
	if t.Placed != nil { // its stages have been admitted one by one
		return nil, w.submitsFit(specs[0])
	}
	return w.rampUp(t, specs[0], w.probe)
}

// rampUp times ever larger sizes of a part, until it can tell whether the task's own would run for too long.
func (w *worker) rampUp(t protocol.Task, probe partSpec, timeOf func(partSpec) (time.Duration, error)) (timing.Growth, error) {
	probe.route.Chunks = 0 // small sizes cannot be split, and a chunk is no longer than the whole
	for growth := t.Growth; ; {
		probe.request.Size = probe.workload.SizeFrom(growth.Next(t.Size, max(probe.workload.Granule, 1)))
		if err := w.fitsTime(t, probe, growth); err != nil || probe.request.Size == t.Size {
			return growth, err
		}
		took, err := timeOf(probe)
		if err != nil {
			return growth, err
		}
		growth = growth.With(probe.request.Size, took)
		if err := w.notStalled(probe.workload, probe.request.Size, took); err != nil {
			return growth, err
		}
	}
}

// fitsTime judges next, which is the task itself or a smaller size on the way to it.
func (w *worker) fitsTime(t protocol.Task, next partSpec, growth timing.Growth) error {
	size, largest := next.request.Size, growth.Largest()
	mayEnd := t.Optional && (!w.canStall(next.workload) || largest.Time >= provesStall)
	share := time.Duration(min(1+t.Rivals, 4))
	slowest := threeDigits(w.effort.slowest / (share * share))
	if t.Variant == sample.OneCore { // it is the slowest by far, and would end every other variant's sweep with its own
		slowest *= 4
	}
	if mayEnd && growth.Linear(size) > slowest {
		return beyondDefault(fmt.Sprint("take over ", slowest))
	}
	longest := w.effort.maxDispatch
	if next.request.Device == nil { // a pipeline's stage on the CPU is in a GPU's process
		longest = cmp.Or(w.job.Settings.MaxDispatch, maxOffGPU)
	}
	if predicted := growth.Worst(size); predicted > longest {
		return gpu.Unsupported("it would take about %v, as size %d took %v; the cap is %v, to stay clear of drivers' watchdogs (--max-dispatch raises it)",
			threeDigits(max(predicted, growth.Linear(t.Size))), largest.Size, threeDigits(largest.Time), longest)
	}
	return nil
}

func (w *worker) fitsMemory(specs []partSpec, optional bool) error {
	var need route.Footprint
	var forReference uint64
	for _, spec := range specs {
		batch, err := spec.workload.Batch(spec.request)
		if err != nil {
			return err
		}
		if err := spec.route.Check(spec.workload, spec.request, batch); err != nil {
			return err
		}
		need = need.Plus(w.footprint(spec, batch))
		if spec.request.Device != nil {
			forReference = batch.HostBytes
			if err := w.device.canHold(batch, need.Device); err != nil {
				return err
			}
		}
	}
	room, err := w.hostRoom()
	switch e := w.effort; {
	case err != nil:
		return fmt.Errorf("finding the free memory: %w (--max-memory states it)", err)
	case need.Host > room:
		return gpu.Unsupported("it needs %s of the host's memory, and %s can be spared (--max-memory raises it)", mebibytes(need.Host), mebibytes(room))
	case optional && (need.Host > cmp.Or(w.job.Settings.MaxMemory, e.hostBytes) || need.Device > e.deviceBytes || forReference > e.referenceBytes):
		return beyondDefault("need " + mebibytes(max(need.Host, need.Device)))
	}
	return nil
}

func (w *worker) footprint(spec partSpec, batch *kernels.Batch) route.Footprint {
	on := gpu.Info{Type: gpu.Integrated} // the cores work in the host's memory, as such a GPU does
	if spec.request.Device != nil {
		on = *spec.request.Device
	}
	need := spec.route.Footprint(batch, on.Type)
	if spec.placed != nil {
		need = route.PipelineFootprint(batch, on.Type)
	}
	if spec.harness.ColdCache {
		need = need.Plus(route.FootprintOf(evictionBytes(w.job.Device), gpu.OnDevice, on.Type))
	}
	return need
}

func (w *worker) hostRoom() (uint64, error) {
	if w.job.Settings.MaxMemory > 0 {
		return w.job.Settings.MaxMemory, nil
	}
	return host.SpareMemory()
}

func beyondDefault(would string) error {
	return gpu.Unsupported(sample.SkippedPastSweep+": it would %s; name the size with --sizes to measure it", would)
}

func threeDigits(d time.Duration) time.Duration {
	return d.Round(time.Duration(math.Pow(10, math.Floor(math.Log10(float64(d+1)))-2)))
}

func mebibytes(bytes uint64) string { return fmt.Sprintf("%d MiB", kernels.CeilDiv(bytes, 1<<20)) }
