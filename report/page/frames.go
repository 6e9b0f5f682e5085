package page

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"html/template"
	"reflect"
	"slices"
	"strings"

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

// packVersions returns a document's versions as gzipped JSON, or nil where it
// has none. It draws a section once, however many versions share it.
func packVersions(d view.Document) ([]byte, error) {
	if d.Switch == nil {
		return nil, nil
	}
	all := versions{Markup: make([]string, len(d.Sections)), Frames: map[string]version{}}
	drawn := slices.Clone(d.Sections)
	for _, other := range d.Switch.Versions {
		v := version{Download: csvLink(other.Download)}
		for _, s := range other.Sections {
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
		all.Frames[other.Size+"@"+other.Rate] = v
	}
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	encoder := json.NewEncoder(zipper)
	encoder.SetEscapeHTML(false)
	err := cmp.Or(encoder.Encode(all), zipper.Close())
	return packed.Bytes(), err
}
