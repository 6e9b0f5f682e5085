package verdict

import "fmt"

// A Frame is a picture's size in pixels.
type Frame struct{ Width, Height int }

// ReferenceFrame is the frame that the units_per_frame fact counts, and the default.
var ReferenceFrame = Frame{1920, 1080}

// DefaultFPS is the frame rate where none is given.
const DefaultFPS = 30

func (f Frame) String() string { return fmt.Sprintf("%dx%d", f.Width, f.Height) }

// Options are the question that the samples are to answer. The zero value asks
// about 1920x1080 at 30 frames a second.
type Options struct {
	Frame      Frame
	FPS        float64
	Batch      uint64             // the deciding size; 0 leaves it to the workload
	Baselines  map[string]float64 // CPU rates in units a second, by workload, in place of the measured ones
	UnitCostNs float64            // GPU time for one unit of a kernel not yet written; 0 for none
}

// DeadlineNs is the time that one frame may take.
func (o Options) DeadlineNs() float64 { return 1e9 / o.FPS }

func (o Options) withDefaults() Options {
	if o.Frame == (Frame{}) {
		o.Frame = ReferenceFrame
	}
	if o.FPS == 0 {
		o.FPS = DefaultFPS
	}
	return o
}
