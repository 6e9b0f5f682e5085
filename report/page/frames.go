package page

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"html/template"
	"reflect"
	"slices"
	"strings"

	"vkperf/analyze/verdict"
	"vkperf/report/view"
)

// versions is what frames.js reads: the report as it stands for each frame and rate.
type versions struct {
	Markup []string           `json:"markup"` // of sections; empty for those that the page opens with, which come first
	Frames map[string]version `json:"frames"` // by a name such as "1280x720@30"
}

type version struct {
	Sections []int        `json:"sections"` // indices into Markup
	Download template.URL `json:"download"`
}

// packVersions returns the versions as gzipped JSON. It draws a section once, however many versions share it.
func packVersions(result *verdict.Result, choices *view.FrameSwitch, shown []view.Section) ([]byte, error) {
	all := versions{Markup: make([]string, len(shown)), Frames: map[string]version{}}
	drawn := slices.Clone(shown)
	for _, size := range choices.Sizes {
		for _, rate := range choices.Rates {
			options := result.Options
			options.Frame, options.FPS = size.Value, rate.Value
			other := result.With(options)
			v := version{Download: downloadLink(other)}
			for _, s := range view.Report(other, "", view.Page).Sections {
				i := slices.IndexFunc(drawn, func(earlier view.Section) bool { return earlier.ID == s.ID && reflect.DeepEqual(earlier, s) })
				if i < 0 {
					var text strings.Builder
					if err := markup().ExecuteTemplate(&text, "section", s); err != nil {
						return nil, err
					}
					i, drawn, all.Markup = len(drawn), append(drawn, s), append(all.Markup, text.String())
				}
				v.Sections = append(v.Sections, i)
			}
			all.Frames[fmt.Sprint(size.Value, "@", rate.Value)] = v
		}
	}
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	encoder := json.NewEncoder(zipper)
	encoder.SetEscapeHTML(false)
	err := cmp.Or(encoder.Encode(all), zipper.Close())
	return packed.Bytes(), err
}
