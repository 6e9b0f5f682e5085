package collect

import (
	"errors"
	"math"
	"os"
	"sync/atomic"
	"time"

	"vkperf/collect/sample"
	"vkperf/kernels"
)

// coresBeside sets up the CPU's side of a mixed case, on all cores but the one that feeds the GPU.
func (m *measurement) coresBeside(gpuSide *side) (*side, error) {
	workload, request := m.workload, gpuSide.request
	request.Device, request.Params = nil, cpuParams(workload, request.Params)
	if m.with != nil {
		workload, request.Params = m.with, cpuParams(m.with, defaultParams(m.with))
	}
	workers := m.Cores - 1
	if workload.Baseline.Serial {
		workers = 1
	}
	return m.cpuSide(workload, request, workers)
}

func defaultParams(w *kernels.Workload) sample.Params {
	params := sample.Params{}
	for _, p := range w.Params {
		params[p.Name] = p.Values[0]
	}
	return params
}

// A race is one window of a mixed case.
type race struct {
	length            time.Duration
	started, finished atomic.Int32
}

// compete starts together with the other side, and then stays at work, uncounted,
// until that has finished too: every batch that counts was run under the full load.
func (s stopwatch) compete(r *race, e executor) (sample.Point, error) {
	for r.started.Add(1); r.started.Load() < 2; {
		yieldThread()
	}
	p, err := s.window(e, r.length)
	for r.finished.Add(1); err == nil && r.finished.Load() < 2; {
		_, err = s.once(e)
	}
	return p, err
}

// feederCore is where the GPU's thread belongs in a mixed case: with the GPU's
// interrupts. They can take most of a core's time, and a worker there would hold up every batch.
func (m *measurement) feederCore() (int, error) {
	if !canPin(m.Cores) {
		return 0, nil
	}
	return interruptedCore(os.DirFS(interruptsFolder), processCPUs, func() (uint32, error) {
		p, err := m.window(m.sides[0].executor, m.effort().sampling)
		return p.Reps, err
	})
}

func (m *measurement) sampleMixed() error {
	cores := m.sides[1]
	var err error
	if cores.seats.feeder, err = m.feederCore(); err != nil {
		return err
	}
	type result struct {
		point sample.Point
		err   error
	}
	races, results := make(chan *race), make(chan result)
	go func() {
		results <- result{err: cores.run(func() error {
			for r := range races {
				p, err := m.compete(r, cores.executor)
				results <- result{p, err}
			}
			return nil
		})}
	}()
	defer occupy(cores.seats.feeder, m.Cores)()

	var onGPU, onCPU []sample.Point
	take := func() (sample.Point, error) {
		r := &race{length: m.windowLength()}
		races <- r
		g, err := m.compete(r, m.sides[0].executor)
		c := <-results
		onGPU, onCPU = append(onGPU, g), append(onCPU, c.point)
		return combined(g, c.point), errors.Join(err, c.err)
	}
	var both []sample.Point
	_, err = repeat(m.warmUpRule(), take)
	if onGPU, onCPU = nil, nil; err == nil {
		both, err = repeat(m.roundRule(), take)
	}
	close(races)
	if m.with == nil { // batches of two workloads do not add up
		m.addSeries("", both)
	}
	m.addSeries(sample.SideGPU, onGPU)
	m.addSeries(sample.SideCPU, onCPU)
	return errors.Join(err, (<-results).err)
}

// combined counts both sides' batches, over the time that they take at the sum
// of the two rates. That is the window, but for the ends of the last batches.
func combined(g, c sample.Point) sample.Point {
	rate := float64(g.Reps)/g.HostNs + float64(c.Reps)/c.HostNs
	g.Reps += c.Reps
	g.HostNs = math.Round(float64(g.Reps) / rate)
	return g
}
