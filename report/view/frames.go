package view

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"vkperf/analyze/stats"
	"vkperf/analyze/verdict"
	"vkperf/collect/sample/lists"
)

// A FrameSwitch lets the reader of a page choose another frame size and rate.
type FrameSwitch struct {
	Sizes, Rates []Choice
	Versions     []Version // one for each size and rate
}

// A Choice is one entry of a menu.
type Choice struct {
	Value, Label string
	Chosen       bool
}

// A Version is a report as it reads for one size and rate, named by their choices' values.
type Version struct {
	Size, Rate string
	Document
}

var (
	commonFrames = []verdict.Frame{{Width: 1280, Height: 720}, verdict.ReferenceFrame, {Width: 2560, Height: 1440}, {Width: 3840, Height: 2160}}
	commonRates  = []float64{24, verdict.DefaultFPS, 60, 120}
)

// mostSwitched is the most kernels that a report with a switch may have. It is written out once for each choice.
const mostSwitched = 60

// PageReport is Report at Page detail, with the verdicts to download as writeCSV
// writes them. It has a switch where the frame matters and the report is not too large.
func PageReport(result *verdict.Result, title string, writeCSV func(io.Writer, *verdict.Result) error) Document {
	build := func(r *verdict.Result) Document {
		d := Report(r, title, Page)
		if len(r.Headlines)+len(r.LeadingPipelines()) > 0 {
			var text bytes.Buffer
			_ = writeCSV(&text, r) // a buffer takes every write
			d.Download = text.String()
		}
		return d
	}
	d, asked := build(result), result.Options
	if best := bestKernels(result); len(best) > mostSwitched || !slices.ContainsFunc(best, hasFrames) {
		return d
	}
	frames := slices.SortedFunc(slices.Values(distinct(append(slices.Clone(commonFrames), asked.Frame))), func(a, b verdict.Frame) int { return cmp.Or(a.Width-b.Width, a.Height-b.Height) })
	rates := slices.Sorted(slices.Values(distinct(append(slices.Clone(commonRates), asked.FPS))))
	s := &FrameSwitch{
		Sizes: lists.Map(frames, func(f verdict.Frame) Choice { return Choice{f.String(), frameName(f), f == asked.Frame} }),
		Rates: lists.Map(rates, func(fps float64) Choice { return Choice{fmt.Sprint(fps), formatFPS(fps), fps == asked.FPS} }),
	}
	for i, frame := range frames {
		for j, fps := range rates {
			options := asked
			options.Frame, options.FPS = frame, fps
			s.Versions = append(s.Versions, Version{s.Sizes[i].Value, s.Rates[j].Value, build(result.With(options))})
		}
	}
	d.Switch = s
	return d
}

func frameName(f verdict.Frame) string { return strings.Replace(f.String(), "x", "×", 1) }

// formatFPS gives 30000/1001 as 29.97 fps.
func formatFPS(fps float64) string { return strconv.FormatFloat(Tidy(fps), 'f', -1, 32) + " fps" }

func hasFrames(k *verdict.Kernel) bool { return stats.IsFinite(k.UnitsPerFrame) }

func (r report) framing() string {
	return frameName(r.Options.Frame) + " at " + formatFPS(r.Options.FPS)
}

func (r report) deadline() string { return formatTime(r.Options.DeadlineNs()) + " for " + r.framing() }
