package collect

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"vkperf/collect/sample"
	"vkperf/kernels"
)

// A Frame is a size in pixels.
type Frame struct{ Width, Height int }

// The frame that a workload's UnitsPerFrame is for, and the usual rate.
var referenceFrame = Frame{1920, 1080}

const (
	defaultFPS     = 30
	minFPS, maxFPS = 0.1, 10_000.0
)

func (f Frame) String() string { return fmt.Sprintf("%dx%d", f.Width, f.Height) }

func checkFPS(fps float64) error {
	if fps >= minFPS && fps <= maxFPS {
		return nil
	}
	return fmt.Errorf("frames can be paced at %g to %g a second, not at %g", minFPS, maxFPS, fps)
}

// formatFPS keeps enough digits to tell 29.97 from 30.
func formatFPS(fps float64) string {
	return strconv.FormatFloat(math.Round(fps*1000)/1000, 'f', -1, 64)
}

func (c Config) frame() Frame { return cmp.Or(c.Frame, referenceFrame) }
func (c Config) fps() float64 { return cmp.Or(c.FPS, defaultFPS) }

// frameSize is the least size that holds one frame, or 0 for a workload without frames.
func (c Config) frameSize(w *kernels.Workload) uint64 {
	pixels := func(f Frame) float64 { return float64(f.Width) * float64(f.Height) }
	units := uint64(math.Ceil(float64(w.UnitsPerFrame) * pixels(c.frame()) / pixels(referenceFrame)))
	granule := max(w.Granule, 1)
	return kernels.CeilDiv(units, granule) * granule
}

// sizesOf gives a workload's sizes, ascending. Its own get the frame's size too,
// where that lies among them or the user has chosen the frame.
func (c Config) sizesOf(w *kernels.Workload) []uint64 {
	if c.Sizes != nil {
		return c.Sizes
	}
	sizes := slices.Clone(w.Sizes)
	if c.Quick && w.QuickUpTo > 0 {
		sizes = slices.DeleteFunc(sizes, func(size uint64) bool { return size > w.QuickUpTo })
	}
	frame := c.frameSize(w)
	at, found := slices.BinarySearch(sizes, frame)
	if frame > 0 && !found && (c.Frame != Frame{} || at > 0 && at < len(sizes)) {
		sizes = slices.Insert(sizes, at, frame)
	}
	return sizes
}

// decidingSize is the size nearest to one frame's, or else the largest.
func (c Config) decidingSize(w *kernels.Workload) uint64 {
	sizes, frame := c.sizesOf(w), c.frameSize(w)
	if frame == 0 {
		return sizes[len(sizes)-1]
	}
	distance := func(size uint64) float64 { return math.Abs(math.Log(float64(size) / float64(frame))) }
	return slices.MinFunc(sizes, func(a, b uint64) int { return cmp.Compare(distance(a), distance(b)) })
}

// frameRates lists the rates at which a size of a workload is paced.
func (c Config) frameRates(w *kernels.Workload, size uint64) (rates []float64) {
	deciding, frame := c.decidingSize(w), c.frameSize(w)
	switch forced := c.Params[sample.ParamFPS]; {
	case hasParam(w, sample.ParamFPS):
	case forced != nil && (c.Sizes != nil || size == deciding):
		for _, value := range forced {
			fps, _ := strconv.ParseFloat(value, 64) // it has been checked
			rates = append(rates, fps)
		}
	case forced != nil || c.Quick || c.VerifyOnly || frame == 0:
	case size == frame, size == deciding && c.FPS > 0:
		rates = append(rates, c.fps())
	}
	return rates
}
