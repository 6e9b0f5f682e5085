package page

import (
	"bytes"
	"encoding/base64"
	"html/template"

	"vkperf/report/data"
)

// summaryLink returns the verdicts as a CSV file within a link, which works without scripts.
func (l layout) summaryLink() template.URL {
	var text bytes.Buffer
	_ = data.VerdictsCSV(&text, l.Result) // a buffer takes every write
	return template.URL("data:text/csv;charset=utf-8;base64," + base64.StdEncoding.EncodeToString(text.Bytes()))
}
