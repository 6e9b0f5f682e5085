package view

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"vkperf/analyze/verdict"
)

// A FrameSwitch lists the frame sizes and rates for which a page can show its figures.
type FrameSwitch struct {
	Sizes []Choice[verdict.Frame]
	Rates []Choice[float64]
}

// A Choice is one entry of a menu.
type Choice[T any] struct {
	Value  T
	Label  string
	Chosen bool
}

var (
	commonFrames = []verdict.Frame{{Width: 1280, Height: 720}, verdict.ReferenceFrame, {Width: 2560, Height: 1440}, {Width: 3840, Height: 2160}}
	commonRates  = []float64{24, verdict.DefaultFPS, 60, 120}
)

// mostSwitched is the most kernels that a report with a switch may have. It is written out once for each choice.
const mostSwitched = 60

// Frames returns nil where the frame changes nothing, or the report is too large to hold every choice.
func Frames(r *verdict.Result) *FrameSwitch {
	if best := bestKernels(r); len(best) > mostSwitched || !slices.ContainsFunc(best, hasFrames) {
		return nil
	}
	frames := append(slices.Clone(commonFrames), r.Options.Frame)
	slices.SortFunc(frames, func(a, b verdict.Frame) int { return cmp.Or(a.Width-b.Width, a.Height-b.Height) })
	rates := slices.Sorted(slices.Values(append(slices.Clone(commonRates), r.Options.FPS)))
	return &FrameSwitch{
		each(slices.Compact(frames), func(f verdict.Frame) Choice[verdict.Frame] {
			return Choice[verdict.Frame]{f, frameName(f), f == r.Options.Frame}
		}),
		each(slices.Compact(rates), func(fps float64) Choice[float64] { return Choice[float64]{fps, formatFPS(fps), fps == r.Options.FPS} }),
	}
}

func frameName(f verdict.Frame) string { return strings.Replace(f.String(), "x", "×", 1) }

// formatFPS gives 30000/1001 as 29.97 fps.
func formatFPS(fps float64) string { return strconv.FormatFloat(Tidy(fps), 'f', -1, 32) + " fps" }

func hasFrames(k *verdict.Kernel) bool { return isKnown(k.UnitsPerFrame) }

func (r report) framing() string {
	return frameName(r.Options.Frame) + " at " + formatFPS(r.Options.FPS)
}

func (r report) deadline() string { return formatTime(r.Options.DeadlineNs()) + " for " + r.framing() }
