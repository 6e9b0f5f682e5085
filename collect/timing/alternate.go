package timing

import (
	"math/rand/v2"

	"vkperf/collect/sample"
)

// Alternating gives several executors their turns in one process, so that the
// host's noise reaches them all alike. Its rules see each turn's quickest sample.
type Alternating struct {
	WarmUp, Until Rule
	Streak        int // samples in a row from each executor; at least 1
	// Shuffled gives each turn an order of its own. In a fixed order, a disturbance that comes at regular times can meet the same executor in every turn.
	Shuffled bool
}

// Sample returns the points of each executor.
func (a Alternating) Sample(watch Stopwatch, executors []Executor) ([][]sample.Point, error) {
	points := make([][]sample.Point, len(executors))
	order := make([]int, len(executors))
	for i := range order {
		order[i] = i
	}
	turn := func() (quickest sample.Point, err error) {
		if a.Shuffled {
			rand.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
		}
		for _, i := range order {
			for range a.Streak {
				p, err := watch.Once(executors[i])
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
	if _, err := Repeat(a.WarmUp, turn); err != nil {
		return nil, err
	}
	for i := range points {
		points[i] = points[i][:0]
	}
	_, err := Repeat(a.Until, turn)
	return points, err
}
