package verdict

import (
	"cmp"
	"fmt"
	"slices"

	"vkperf/analyze"
	"vkperf/analyze/stats"
	"vkperf/collect/sample"
)

// A Frame is a picture's size in pixels.
type Frame struct{ Width, Height int }

// ReferenceFrame is the frame that the units_per_frame fact counts, and the default.
var ReferenceFrame = Frame{1920, 1080}

// DefaultFPS is the frame rate where none is given.
const DefaultFPS = 30

func (f Frame) String() string { return fmt.Sprintf("%dx%d", f.Width, f.Height) }

// Options are the question that the samples are to answer. The zero value asks
// about the frame and rate that were collected, or else 1920x1080 at 30 frames a second.
type Options struct {
	Frame      Frame
	FPS        float64
	Batch      uint64             // the deciding size; 0 leaves it to the workload
	Baselines  map[string]float64 // CPU rates in units a second, by workload, in place of the measured ones
	UnitCostNs float64            // GPU time for one unit of a kernel not yet written; 0 for none
}

// DeadlineNs is the time that one frame may take.
func (o Options) DeadlineNs() float64 { return 1e9 / o.FPS }

// withDefaults asks about the frame and rate of the latest run that was collected for one.
func (o Options) withDefaults(measured *analyze.Result) Options {
	for _, run := range slices.Backward(measured.Runs) {
		scope := sample.Case{Run: run.ID}
		var frame Frame
		if _, err := fmt.Sscanf(measured.Facts.Value(scope, sample.FactFrame), "%dx%d", &frame.Width, &frame.Height); err == nil && min(frame.Width, frame.Height) > 0 {
			o.Frame = cmp.Or(o.Frame, frame)
		}
		o.FPS = cmp.Or(o.FPS, stats.OrElse(measured.Facts.Positive(scope, sample.FactFPS), 0))
	}
	o.Frame, o.FPS = cmp.Or(o.Frame, ReferenceFrame), cmp.Or(o.FPS, DefaultFPS)
	return o
}
