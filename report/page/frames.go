package page

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"vkperf/analyze"
	"vkperf/analyze/verdict"
	"vkperf/report"
	"vkperf/templates"
)

// A frameSwitch lets the reader choose another frame size and rate. The
// sections that depend on them are written out for every choice.
type frameSwitch struct {
	Sizes, Rates []option
	versions     []version
}

type option struct {
	Value, Label string
	Chosen       bool
}

// A version is a section as it reads for some of the choices.
type version struct {
	ID     string   `json:"id"`
	Frames []string `json:"frames"` // such as "1280x720@30"
	Markup string   `json:"markup"`
}

var (
	commonFrames = []verdict.Frame{{Width: 1280, Height: 720}, verdict.ReferenceFrame, {Width: 2560, Height: 1440}, {Width: 3840, Height: 2160}}
	commonRates  = []float64{24, verdict.DefaultFPS, 60, 120}
)

func frameName(f verdict.Frame) string { return strings.Replace(f.String(), "x", "×", 1) }

func formatFPS(fps float64) string { return strconv.FormatFloat(fps, 'f', -1, 64) }

func hasFrames(k *verdict.Kernel) bool { return report.IsKnown(k.UnitsPerFrame) }

// frameSwitch returns nil where the frame changes nothing.
func (l layout) frameSwitch(shown []section) (*frameSwitch, error) {
	if !slices.ContainsFunc(l.Kernels, hasFrames) {
		return nil, nil
	}
	frames := append(slices.Clone(commonFrames), l.Options.Frame)
	slices.SortFunc(frames, func(a, b verdict.Frame) int { return cmp.Or(a.Width-b.Width, a.Height-b.Height) })
	frames = slices.Compact(frames)
	rates := slices.Compact(slices.Sorted(slices.Values(append(slices.Clone(commonRates), l.Options.FPS))))

	var s frameSwitch
	for _, fps := range rates {
		s.Rates = append(s.Rates, option{formatFPS(fps), formatFPS(fps) + " fps", fps == l.Options.FPS})
	}
	for _, frame := range frames {
		s.Sizes = append(s.Sizes, option{frame.String(), frameName(frame), frame == l.Options.Frame})
		for _, fps := range rates {
			options := l.Options
			options.Frame, options.FPS = frame, fps
			other := layout{l.With(options), l.roster}
			for _, next := range []section{other.answer(), other.ratios(), other.frame(), other.mixed(), other.sweeps()} {
				if !slices.ContainsFunc(shown, func(s section) bool { return s.ID == next.ID }) {
					continue
				}
				if err := s.add(frame.String()+"@"+formatFPS(fps), next.finish()); err != nil {
					return nil, err
				}
			}
		}
	}
	return &s, nil
}

// add keeps one copy of a section that reads the same for several choices.
func (s *frameSwitch) add(choice string, next section) error {
	var out strings.Builder
	if err := templates.Page().ExecuteTemplate(&out, "section", next); err != nil {
		return err
	}
	if i := slices.IndexFunc(s.versions, func(v version) bool { return v.Markup == out.String() }); i >= 0 {
		s.versions[i].Frames = append(s.versions[i].Frames, choice)
	} else {
		s.versions = append(s.versions, version{next.ID, []string{choice}, out.String()})
	}
	return nil
}

// Packed returns the versions as gzipped JSON. Those of one section stand
// together, since they differ in little but their figures.
func (s *frameSwitch) Packed() ([]byte, error) {
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	encoder := json.NewEncoder(zipper)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(slices.Concat(analyze.GroupBy(s.versions, func(v version) string { return v.ID })...))
	err = cmp.Or(err, zipper.Close())
	return packed.Bytes(), err
}
