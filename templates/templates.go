// Package templates holds the HTML, CSS and JavaScript of the pages that vkperf
// writes. echarts/ is Apache ECharts 6.1.0, unmodified, from its npm package.
package templates

import (
	"crypto/sha256"
	_ "embed" // for the files below
	"encoding/base64"
	"html/template"
	"sync"
)

var (
	//go:embed page.html
	pageHTML string
	//go:embed palette.css
	paletteCSS string
	//go:embed page.css
	pageCSS string
	//go:embed tables.js
	tablesJS template.JS
	//go:embed charts.js
	chartsJS template.JS
	//go:embed echarts/echarts.common.min.js
	echartsJS template.JS
)

// Page returns the templates "page", for a whole document, and "section", for one part of it.
var Page = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"policy":  policy,
		"scripts": scripts,
		"styles":  func() template.CSS { return template.CSS(paletteCSS + pageCSS) },
	}).Parse(pageHTML))
})

// scripts puts the tables' first, so that they work before ECharts has been parsed.
func scripts() []template.JS { return []template.JS{tablesJS, echartsJS, chartsJS} }

// policy forbids every request, and every script but the embedded ones.
func policy() string {
	text := "default-src 'none'; base-uri 'none'; form-action 'none'; style-src 'unsafe-inline'; script-src"
	for _, script := range scripts() {
		sum := sha256.Sum256([]byte(script))
		text += " 'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
	}
	return text
}
