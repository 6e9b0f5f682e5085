package collect

import (
	"math"
	"path"

	"vkperf/collect/sample"
	"vkperf/gpu"
)

// sampleSections times a plan's sections in executions of their own, since
// their timers would slow the whole. It comes before the case's own samples.
func (m *measurement) sampleSections() error {
	s := m.sides[0]
	if s.device == nil || s.Untimed || m.Variant == sample.Mixed {
		return nil
	}
	e, err := s.gpuExecutor(s.steps, gpu.SectionTimers, 1, s.evict)
	if err != nil {
		return err
	}
	spans := e.recordings[0].Spans
	if len(spans) == 1 {
		m.addSeries(sample.HostRecord, m.hostOnly(s.executor.(*gpuExecutor).recordings[0].Spans[0].RecordNs))
		return nil
	}
	defer pauseCollector()()
	budget := m.effort().sampling / 4
	if m.fastest < budget { // a longer execution has been its own warm-up
		if _, err := repeat(untilSettled{budget: budget}, func() (sample.Point, error) { return m.once(e) }); err != nil {
			return err
		}
	}
	sections := make([][]sample.Point, len(spans))
	if _, err := repeat(untilTight{fewest: 1, wanted: 5, most: 5, budget: budget}, func() (sample.Point, error) {
		whole, err := m.once(e)
		for i, span := range spans {
			if p := whole; !math.IsNaN(span.DeviceNs) {
				p.HostNs, p.DeviceNs = math.NaN(), math.Round(span.DeviceNs)
				p.AtUs += float64(i) // a microsecond apart, so that a reader can put them in the plan's order
				sections[i] = append(sections[i], p)
			}
		}
		return whole, err
	}); err != nil {
		return err
	}
	for i, span := range spans {
		if i > 0 {
			m.addSeries(span.Path, sections[i])
		}
		m.addSeries(path.Join(sample.HostRecord, span.Path), m.hostOnly(span.RecordNs))
	}
	return nil
}
