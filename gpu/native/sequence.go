package native

import "vkperf/gpu/clock"

// A Sequence is prepared calls to be made in order, and places between them
// where the host's clock is read.
type Sequence struct {
	calls    []*Call // nil reads the clock
	StampsNs []float64
}

// Add appends a call.
func (s *Sequence) Add(call *Call) { s.calls = append(s.calls, call) }

// Stamp appends a reading of the clock.
func (s *Sequence) Stamp() {
	s.calls, s.StampsNs = append(s.calls, nil), append(s.StampsNs, 0)
}

// Run makes the calls, up to the first that fails.
func (s *Sequence) Run() error {
	stamps := s.StampsNs
	for _, call := range s.calls {
		if call == nil {
			stamps[0], stamps = float64(clock.Now()), stamps[1:]
		} else if err := call.Do(); err != nil {
			return err
		}
	}
	return nil
}
