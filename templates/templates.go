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
	//go:embed frames.js
	framesJS template.JS
	//go:embed charts.js
	chartsJS template.JS
	//go:embed echarts/echarts.common.min.js
	echartsJS template.JS
)

// Page returns a function that gives the templates "page", for a whole document,
// and "section", for one part of it. They call "chart", "backdrop" and "csvLink" of funcs.
func Page(funcs template.FuncMap) func() *template.Template {
	return sync.OnceValue(func() *template.Template {
		return template.Must(template.New("").Funcs(funcs).Funcs(template.FuncMap{
			"policy":  policy,
			"scripts": scripts,
			"styles":  func() template.CSS { return template.CSS(paletteCSS + pageCSS) },
		}).Parse(pageHTML))
	})
}

// scripts puts ECharts late, so that tables work before it has been parsed.
func scripts() []template.JS { return []template.JS{tablesJS, framesJS, echartsJS, chartsJS} }

// policy forbids every request, and every script but the embedded ones.
func policy() string {
	text := "default-src 'none'; base-uri 'none'; form-action 'none'; style-src 'unsafe-inline'; script-src"
	for _, script := range scripts() {
		sum := sha256.Sum256([]byte(script))
		text += " 'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
	}
	return text
}
