// Package page draws a view's document as one self-contained HTML file. Only
// the templates turn text into markup.
package page

import (
	"encoding/base64"
	"html/template"
	"io"

	"vkperf/report/view"
	"vkperf/templates"
)

var markup = templates.Page(template.FuncMap{"chart": chartOf, "backdrop": backdrop, "csvLink": csvLink})

// Write draws a document.
func Write(w io.Writer, d view.Document) error {
	versions, err := packVersions(d)
	if err != nil {
		return err
	}
	return markup().ExecuteTemplate(w, "page", struct {
		view.Document
		Versions []byte
	}{d, versions})
}

// csvLink holds a whole file, and so works without scripts.
func csvLink(text string) template.URL {
	return template.URL("data:text/csv;charset=utf-8;base64," + base64.StdEncoding.EncodeToString([]byte(text)))
}
