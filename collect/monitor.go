package collect

import (
	"context"
	"time"

	"vkperf/collect/protocol"
	"vkperf/collect/sample"
)

// A monitor reads temperatures and clocks in a child of its own, which lasts for
// the run: a vendor's library is slow to start, and may crash like any driver.
type monitor struct {
	child *child // nil once it has failed; the run then goes without
}

func newMonitor() *monitor {
	child, _ := startChild() // the workers will report why children cannot start
	return &monitor{child}
}

// read gives a device's state at the end of its round.
func (m *monitor) read(ctx context.Context, list *caseList, round int) []sample.Fact {
	if m.child == nil {
		return nil
	}
	answer, err := m.child.ask(ctx, protocol.Request{Sense: &list.device}, 10*time.Second)
	if err != nil {
		m.stop()
	}
	s := factSheet{about: list.locate(sample.Case{}), round: int32(round)}
	s.number(sample.FactTemperature, answer.Sensed.TemperatureC)
	s.number(sample.FactClock, answer.Sensed.ClockMHz)
	s.number(sample.FactMemoryClock, answer.Sensed.MemoryClockMHz)
	s.text(sample.FactThrottled, answer.Sensed.Throttled)
	return s.facts
}

func (m *monitor) stop() {
	if m.child != nil {
		m.child.stop()
		m.child = nil
	}
}
