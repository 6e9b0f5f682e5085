package page

import (
	"fmt"
	"html/template"
	"strings"

	"vkperf/report/view"
)

// backdrop returns the CSS that draws the grid lines and zones behind a table's chart, or "" where it has none.
func backdrop(t *view.Table) template.CSS {
	var layers []string
	for _, c := range t.Columns {
		if c.Chart == nil {
			continue
		}
		for _, tick := range c.Chart.Ticks {
			layers = append(layers, fmt.Sprintf("linear-gradient(var(--rule) 0 0) %g%% 0/1px 100%% no-repeat", tick.Percent))
		}
		for _, z := range c.Chart.Zones {
			layers = append(layers, fmt.Sprintf("linear-gradient(90deg,#0000 %g%%,var(--%s-wash) 0 %g%%,#0000 0)", z.From, z.Tone, z.To))
		}
	}
	if layers == nil {
		return ""
	}
	return template.CSS("--backdrop:" + strings.Join(layers, ","))
}
