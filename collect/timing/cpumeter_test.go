package timing

import (
	"math"
	"testing"
	"time"

	"vkperf/collect/sample"
)

func TestCoarseCPUTimeIsLeftOut(t *testing.T) {
	const step = 15625 * time.Microsecond // as on Windows
	points := []sample.Point{{Reps: 100}}
	if ns := perExecution(2*step, step, points); !math.IsNaN(ns) {
		t.Errorf("two steps gave %v ns", ns)
	}
	if ns := perExecution(time.Second, step, points); ns != 1e7 {
		t.Errorf("a second gave %v ns", ns)
	}
}
