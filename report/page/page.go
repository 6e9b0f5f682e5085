// Package page draws a view's document as one self-contained HTML file. Only
// the templates turn text into markup.
package page

import (
	"bytes"
	"encoding/base64"
	"html/template"
	"io"

	"vkperf/analyze/verdict"
	"vkperf/report/data"
	"vkperf/report/view"
	"vkperf/templates"
)

// A page is a document with the controls around it.
type page struct {
	view.Document
	Download template.URL      // empty for none
	Switch   *view.FrameSwitch // nil for none
	Versions []byte            // see packVersions
}

var markup = templates.Page(template.FuncMap{"chart": chartOf, "backdrop": backdrop})

// Write draws a document.
func Write(w io.Writer, d view.Document) error { return page{Document: d}.write(w) }

// WriteReport draws a result's report, with its verdicts to download and a
// switch for the frame. An empty title means view.DefaultTitle.
func WriteReport(w io.Writer, result *verdict.Result, title string) (err error) {
	p := page{Document: view.Report(result, title, view.Page), Download: downloadLink(result), Switch: view.Frames(result)}
	if p.Switch != nil {
		p.Versions, err = packVersions(result, p.Switch, p.Sections)
		if err != nil {
			return err
		}
	}
	return p.write(w)
}

func (p page) write(w io.Writer) error { return markup().ExecuteTemplate(w, "page", p) }

// downloadLink holds the verdicts as a CSV file, and works without scripts. It is empty where there are none.
func downloadLink(result *verdict.Result) template.URL {
	if len(result.Headlines) == 0 {
		return ""
	}
	var text bytes.Buffer
	_ = data.VerdictsCSV(&text, result) // a buffer takes every write
	return template.URL("data:text/csv;charset=utf-8;base64," + base64.StdEncoding.EncodeToString(text.Bytes()))
}
