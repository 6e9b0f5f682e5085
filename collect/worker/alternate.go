package worker

import (
	"time"

	"vkperf/collect/host"
	"vkperf/collect/sample"
	"vkperf/collect/timing"
	"vkperf/gpu"
)

// alternate lets two parts take turns, execution by execution.
func (w *worker) alternate(parts []part, schedule timing.Alternating) ([]sampled, error) {
	if w.device == nil {
		points, err := alternateOnCores(parts[0].(*cpuPart), parts[1].(*cpuPart), w.watch, schedule)
		return wholesOf(points), err
	}
	onGPU := []*gpuPart{parts[0].(*gpuPart), parts[1].(*gpuPart)}
	sampleWith := func(timers gpu.Timers) ([][]sample.Point, error) {
		var executors []timing.Executor
		for _, p := range onGPU {
			e, err := p.record(timers, p.partSpec.harness.Inflight)
			if err != nil {
				return nil, err
			}
			executors = append(executors, e)
		}
		return schedule.Sample(w.watch, executors)
	}
	points, err := sampleWith(gpu.NoTimers)
	all := wholesOf(points)
	if err != nil || onGPU[0].partSpec.route.Transfers() { // the device's clock sees only a part of a transfer
		return all, err
	}
	// Timers add to the host's time, so the device's times come from executions of their own.
	schedule.Until = timing.Exactly(len(points[0]))
	timed, err := sampleWith(gpu.WholeTimer)
	for i, separate := range timed {
		for turn, p := range separate {
			points[i][turn].DeviceNs = p.DeviceNs
		}
		all[i].facts = append(all[i].facts, sample.Fact{Name: sample.FactDeviceTime, Value: sample.DeviceTimeSeparate})
	}
	return all, err
}

func wholesOf(points [][]sample.Point) (all []sampled) {
	for _, of := range points {
		all = append(all, sampled{series: []sample.Series{{Points: of}}})
	}
	return all
}

// alternateOnCores has both baselines use one team. Where only one starts threads itself, each gets the cores to itself for its turn.
func alternateOnCores(a, b *cpuPart, watch timing.Stopwatch, schedule timing.Alternating) ([][]sample.Point, error) {
	layout := a.partSpec.layout
	if layout != b.partSpec.layout {
		return schedule.Sample(watch, []timing.Executor{&teamOfItsOwn{part: a}, &teamOfItsOwn{part: b}})
	}
	defer b.partSpec.threads.hold()()
	team, stop := a.startTeam(layout)
	defer stop()
	return schedule.Sample(watch, []timing.Executor{a.executorOn(team, layout), b.executorOn(team, layout)})
}

// A teamOfItsOwn starts a baseline's team for each of its turns, and stops it afterwards, so that it does not spin through the other's.
type teamOfItsOwn struct {
	part *cpuPart
	*cpuExecutor
	stop func()
}

// poolsSpin is how long OpenMP's threads may go on spinning after their work.
const poolsSpin = 10 * time.Millisecond

func (e *teamOfItsOwn) Prepare() error {
	time.Sleep(poolsSpin)
	var team *host.Team
	team, e.stop = e.part.startTeam(e.part.partSpec.layout)
	e.cpuExecutor = e.part.executorOn(team, e.part.partSpec.layout)
	if err := e.cpuExecutor.Prepare(); err != nil {
		return err
	}
	team.Run(e.share, 1) // wakes the threads
	return e.cpuExecutor.Prepare()
}

func (e *teamOfItsOwn) Finish(timed sample.Point) (sample.Point, error) {
	e.stop()
	return timed, nil
}
