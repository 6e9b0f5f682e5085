package collect

import (
	"errors"
	"fmt"
	"maps"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"time"

	"vkperf/collect/sample"
	"vkperf/gpu"
	"vkperf/kernels"
)

// A measurement is one case in one round.
type measurement struct {
	*worker
	*task
	workload *kernels.Workload
	sides    []*side
	result   sample.Set
	fastest  time.Duration  // one execution of the first side
	twins    []sample.Point // executions with the device's timers, where the samples have none
}

// measure sorts a case's end into skipped, wrong, measured, or an error. Only a
// case that passed both checks returns samples.
func (w *worker) measure(t *task) (outcome, error) {
	m := &measurement{worker: w, task: t, workload: w.named(t.Workload)}
	err := m.run()
	o := outcome{Ladder: t.Ladder, Pace: t.Pace, Passed: w.fresh}
	w.fresh = nil
	if m.fastest > 0 {
		o.Ladder = o.Ladder.with(t.Size, m.fastest)
	}
	if unsupported, is := errors.AsType[gpu.UnsupportedError](err); is {
		o.Skipped = unsupported.Error()
	} else if mismatch, is := errors.AsType[mismatchError](err); is {
		o.Mismatch = mismatch.Error()
	} else if err != nil {
		return o, err // the buffers stay: the device may be lost, and the process is about to end
	} else {
		o.Set = m.result
	}
	err = nil
	for _, s := range m.sides {
		err = errors.Join(err, s.Close())
	}
	m.sides = nil
	releaseMemory()
	return o, err
}

// releaseMemory gives a large case's buffers back before the next one is sized against what is free.
func releaseMemory() {
	heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	if metrics.Read(heap); heap[0].Value.Uint64() > 128<<20 {
		debug.FreeOSMemory()
	}
}

func (m *measurement) run() error {
	if m.Pace.Size == 0 && !m.VerifyOnly { // a device that has just been opened is at its most awake
		if err := m.wake(&m.Pace); err != nil {
			return err
		}
	}
	if !m.Admitted {
		if err := m.admit(m.task, m.workload); err != nil {
			return err
		}
	}
	if err := m.setUp(); err != nil {
		return err
	}
	if err := m.checked(firstMarker, m.firstExecution); err != nil {
		return err
	}
	work := m.executeSides
	if !m.VerifyOnly {
		work = m.sampleCase
		if err := m.wake(&m.Pace); err != nil {
			return err
		}
		if err := m.sampleOnDevice(); err != nil {
			return err
		}
	}
	if err := m.checked(secondMarker, work); err != nil {
		return err
	}
	if !slices.ContainsFunc(m.sides, func(s *side) bool { return !s.verifiable() }) {
		m.addFact(m.round, sample.FactVerified, sample.VerifiedOK)
	}
	if facts := m.sides[0].Facts; !m.Admitted {
		for _, name := range slices.Sorted(maps.Keys(facts)) {
			m.addFact(0, name, facts[name])
		}
	}
	return m.notStalled()
}

func (m *measurement) setUp() error {
	s, err := m.mainSide(m.task, m.workload)
	if err != nil {
		return err
	}
	if m.sides = append(m.sides, s); m.Variant != sample.Mixed {
		return nil
	}
	if s, err = m.coresBeside(s); err == nil {
		m.sides = append(m.sides, s)
	}
	return err
}

// checked fills the outputs with a marker, does the work, and verifies them.
func (m *measurement) checked(marker byte, work func() error) error {
	for _, s := range m.sides {
		if err := s.mark(marker); err != nil {
			return err
		}
	}
	if err := work(); err != nil {
		return err
	}
	for _, s := range m.sides {
		if err := s.verify(&m.verifier, marker); err != nil {
			return err
		}
	}
	return nil
}

func (m *measurement) executeSides() error {
	for i, s := range m.sides {
		ns, err := m.executeOnce(s)
		if err != nil {
			return err
		}
		if i == 0 {
			m.sawExecution(ns)
		}
	}
	return nil
}

func (m *measurement) sawExecution(ns float64) {
	if took := max(time.Duration(ns), 1); m.fastest == 0 || took < m.fastest {
		m.fastest = took
	}
}

// firstExecution also notes the costs that a process pays once, for the first case that needs each kernel.
func (m *measurement) firstExecution() error {
	var compiling time.Duration
	first := false
	for kernel := range m.sides[0].kernels {
		if !kernel.reported {
			compiling, kernel.reported = compiling+kernel.took, true
		}
		first = first || !kernel.executed
	}
	err := m.executeSides()
	if compiling > 0 && !m.VerifyOnly {
		m.addSeries(sample.HostCompile, m.hostOnly(float64(compiling)))
	}
	if first && !m.VerifyOnly {
		m.addSeries(sample.FirstExecute, m.hostOnly(float64(m.fastest)))
	}
	return err
}

func (m *measurement) addSeries(name string, points []sample.Point) {
	m.result.Series = append(m.result.Series, sample.Series{Case: m.Case, Name: name, Points: points})
}

func (m *measurement) addFact(round int32, name, value string) {
	m.result.Facts = append(m.result.Facts, sample.Fact{Case: m.Case, Round: round, Name: name, Value: value})
}

// provesStall is an execution too long for overhead to explain a low rate.
const provesStall = 10 * time.Millisecond

// canStall reports whether a workload has a least speed on the worker's device.
func (w *worker) canStall(workload *kernels.Workload) bool {
	return workload.StalledBelow > 0 && w.Device.Type != gpu.Software
}

// notStalled fails hardware that moves data absurdly slowly.
func (m *measurement) notStalled() error {
	rate := float64(m.Size) / m.fastest.Seconds()
	if !m.canStall(m.workload) || m.fastest < provesStall || rate >= m.workload.StalledBelow {
		return nil
	}
	return fmt.Errorf("stalled: %.3g GiB/s, where a working GPU does over %.3g", rate/(1<<30), m.workload.StalledBelow/(1<<30))
}
