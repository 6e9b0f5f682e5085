package view

import (
	"vkperf/analyze"
	"vkperf/collect/sample/lists"
)

// everySeries lists the time of every case.
func (r report) everySeries() Section {
	s := Section{ID: "series", Tab: "Series", Title: "Every series"}
	wholes := lists.Filter(r.Series, func(s *analyze.Series) bool { return s.Name == "" })
	for _, same := range lists.GroupBy(wholes, func(s *analyze.Series) string { return workloadName(s.Case) + " on " + r.name(s.Case) }) {
		t := NewTable(figures("Variant"), figures("Size"), figures("Time"), figures("p99"), figures("Device"), figures("Rate"), figures("Bandwidth"))
		for _, s := range same {
			t.add("", words(s.Variant), words(formatCount(s.Size)), estimate(s.Host.Estimate, formatTime, s.Warnings...), figure(s.Host.P99, formatTime),
				figure(s.GPU.Value, formatTime), figure(s.Rate.Value, rateOf("")), figure(s.BytesPerSecond.Value, formatBandwidth))
		}
		s.Blocks = append(s.Blocks, Block{Title: workloadName(same[0].Case) + " on " + r.name(same[0].Case), Table: t})
	}
	return s
}
