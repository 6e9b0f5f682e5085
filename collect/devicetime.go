package collect

import (
	"math"
	"path"
	"time"

	"vkperf/collect/sample"
	"vkperf/gpu"
)

// timersAreFree is the length of an execution from which the device's timers,
// which can cost 10 microseconds, no longer add a hundredth to the host's time.
const timersAreFree = time.Millisecond

// sampleOnDevice does what needs the device's timers, before the case's own
// samples. Those get timers too only where that cannot change them: otherwise
// their device times come from twin executions, made here.
func (m *measurement) sampleOnDevice() error {
	s := m.sides[0]
	if s.device == nil || s.Untimed || m.Variant == sample.Mixed {
		return nil
	}
	defer pauseCollector()()
	timed, err := s.withTimers(gpu.WholeTimer)
	if err != nil {
		return err
	}
	if err := m.warmUpBriefly(timed); err != nil {
		return err
	}
	long, transfers := m.fastest >= timersAreFree, sample.Transfers(m.Variant, m.workload.Path)
	switch {
	case inflightOf(s.request.Params) > 1, long && !transfers: // a frame loop reads its timers as it goes
		s.executor = timed
		_, err = m.sampleSections(1)
	case long: // transfers vary so much that their sections add up only to the whole of the same executions
		if m.twins, err = m.sampleSections(3); m.twins == nil {
			s.executor = timed
		}
	default:
		if m.twins, err = repeat(m.burstRule(), func() (sample.Point, error) { return m.once(timed) }); err == nil {
			_, err = m.sampleSections(1)
		}
	}
	if m.twins != nil {
		m.addFact(m.round, sample.FactDeviceTime, sample.DeviceTimeTwin)
	}
	return err
}

func (m *measurement) warmUpBriefly(e executor) error {
	_, err := repeat(untilSettled{budget: m.effort().sampling / 4}, func() (sample.Point, error) {
		p, err := m.once(e)
		if err == nil {
			m.sawExecution(p.HostNs / float64(p.Reps))
		}
		return p, err
	})
	return err
}

// sampleSections times a plan's sections in at least fewest executions of their
// own, and returns the wholes of those.
func (m *measurement) sampleSections(fewest int) ([]sample.Point, error) {
	e, err := m.sides[0].withTimers(gpu.SectionTimers)
	if err != nil {
		return nil, err
	}
	spans, budget := e.recordings[0].Spans, m.effort().sampling/4
	if len(spans) == 1 {
		return nil, nil
	}
	if m.fastest < budget { // a longer execution is its own warm-up
		if err := m.warmUpBriefly(e); err != nil {
			return nil, err
		}
	}
	sections := make([][]sample.Point, len(spans))
	wholes, err := repeat(untilTight{fewest: fewest, wanted: 5, most: 5, budget: budget}, func() (sample.Point, error) {
		whole, err := m.once(e)
		for i, span := range spans {
			if p := whole; !math.IsNaN(span.DeviceNs) {
				p.HostNs, p.DeviceNs = math.NaN(), math.Round(span.DeviceNs)
				p.AtUs += float64(i) // a microsecond apart, so that a reader can put them in the plan's order
				sections[i] = append(sections[i], p)
			}
		}
		return whole, err
	})
	for i, span := range spans {
		if i > 0 {
			m.addSeries(span.Path, sections[i])
		}
		m.addSeries(path.Join(sample.HostRecord, span.Path), m.hostOnly(span.RecordNs))
	}
	return wholes, err
}
