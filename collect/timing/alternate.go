package timing

import "vkperf/collect/sample"

// Alternating gives several executors their turns in one process, so that the
// host's noise reaches them all alike. Its rules see each lap's quickest sample.
type Alternating struct {
	WarmUp, Until Rule
	Streak        int // samples in a row from each executor; at least 1
}

// Sample returns the points of each executor.
func (a Alternating) Sample(watch Stopwatch, executors []Executor) ([][]sample.Point, error) {
	points := make([][]sample.Point, len(executors))
	lap := func() (quickest sample.Point, err error) {
		for i, e := range executors {
			for range a.Streak {
				p, err := watch.Once(e)
				if err != nil {
					return p, err
				}
				points[i] = append(points[i], p)
				if quickest.Reps == 0 || Fastest(p) < Fastest(quickest) {
					quickest = p
				}
			}
		}
		return quickest, nil
	}
	if _, err := Repeat(a.WarmUp, lap); err != nil {
		return nil, err
	}
	for i := range points {
		points[i] = points[i][:0]
	}
	_, err := Repeat(a.Until, lap)
	return points, err
}
