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

const (
	defaultFPS     = 30
	minFPS, maxFPS = 0.1, 10_000.0
)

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

func (c Config) frame() kernels.Frame { return cmp.Or(c.Frame, kernels.FullHD) }
func (c Config) fps() float64         { return cmp.Or(c.FPS, defaultFPS) }

// frameSize is the least size that holds one frame, or 0 for a workload without frames.
func (c Config) frameSize(w *kernels.Workload) uint64 { return sizeOfFrame(w, c.frame()) }

func sizeOfFrame(w *kernels.Workload, frame kernels.Frame) uint64 {
	if w.Frames != nil {
		return frame.RoundUp(w.FrameGranule).Pixels()
	}
	units := uint64(math.Ceil(float64(w.UnitsPerFrame) * float64(frame.Pixels()) / float64(kernels.FullHD.Pixels())))
	granule := max(w.Granule, 1)
	return kernels.CeilDiv(units, granule) * granule
}

// namesSizes reports whether the user has chosen the sizes.
func (c Config) namesSizes() bool { return c.Sizes != nil || c.FrameSizes != nil }

// framesAsked lists every frame that the user has named.
func (c Config) framesAsked() []kernels.Frame {
	if c.Frame == (kernels.Frame{}) {
		return c.FrameSizes
	}
	return append(slices.Clone(c.FrameSizes), c.Frame)
}

// checkSizes refuses sizes of a kind that a workload does not have.
func (c Config) checkSizes(w *kernels.Workload) error {
	if c.FrameSizes != nil && w.UnitsPerFrame == 0 {
		return fmt.Errorf("--sizes %s: %s has no frames, so give its sizes as numbers", c.FrameSizes[0], w.Name)
	}
	for _, size := range c.Sizes {
		if _, isFrame := w.FrameOf(size); w.Frames != nil && !isFrame {
			return fmt.Errorf("--sizes %d: the sizes of %s are frames, so give them as 1920x1080", size, w.Name)
		}
	}
	return nil
}

// sizesOf gives a workload's sizes, ascending. Its own get the frame's size too,
// where that lies among them or the user has chosen the frame.
func (c Config) sizesOf(w *kernels.Workload) []uint64 {
	if c.namesSizes() {
		sizes := slices.Clone(c.Sizes)
		for _, frame := range c.FrameSizes {
			sizes = append(sizes, sizeOfFrame(w, frame))
		}
		slices.Sort(sizes)
		return slices.Compact(sizes)
	}
	sizes := slices.Clone(w.Sizes)
	if c.Quick && w.QuickSizes != nil {
		sizes = slices.Clone(w.QuickSizes)
	}
	frame := c.frameSize(w)
	at, found := slices.BinarySearch(sizes, frame)
	if frame > 0 && !found && (c.Frame != kernels.Frame{} || at > 0 && at < len(sizes)) {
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
	case forced != nil && (c.namesSizes() || size == deciding):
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
