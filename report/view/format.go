package view

import (
	"fmt"
	"math"
	"strings"

	"vkperf/analyze"
	"vkperf/analyze/stats"
	"vkperf/collect/sample"
)

// unknown stands for a figure that there is not, in text meant for people.
const unknown = "-"

// formatCount gives a whole number with its thousands set apart: 32,400.
func formatCount(n uint64) string { return analyze.FormatSize(n) }

// formatRate gives units a second: 1.41 Mblock/s. An empty unit gives 1.41 M/s.
func formatRate(perSecond float64, unit string) string {
	if !stats.IsFinite(perSecond) {
		return unknown
	}
	prefixes := []string{"", "k", "M", "G", "T"}
	for len(prefixes) > 1 && perSecond >= 999.5 {
		perSecond, prefixes = max(perSecond/1000, 1), prefixes[1:]
	}
	return formatNumber(perSecond) + " " + prefixes[0] + unit + "/s"
}

// formatBandwidth gives bytes a second in GB/s of 10^9 bytes.
func formatBandwidth(bytesPerSecond float64) string {
	if !stats.IsFinite(bytesPerSecond) {
		return unknown
	}
	return formatNumber(bytesPerSecond/1e9) + " GB/s"
}

// formatSize gives a batch with its unit, and bytes in binary units: 32,400 blocks, 256 MiB.
func formatSize(size uint64, unit string) string {
	if unit != "byte" {
		return formatCount(size) + " " + Plural(unit, float64(size))
	}
	units := []string{"B", "KiB", "MiB", "GiB", "TiB"}
	for len(units) > 1 && size > 0 && size%1024 == 0 {
		size, units = size/1024, units[1:]
	}
	return formatCount(size) + " " + units[0]
}

// formatShare gives a fraction as a percentage: 42%, 3.1%.
func formatShare(fraction float64) string {
	switch {
	case !stats.IsFinite(fraction):
		return unknown
	case math.Abs(fraction) < 0.0995:
		return fmt.Sprintf("%.1f%%", 100*fraction)
	}
	return fmt.Sprintf("%.0f%%", 100*fraction)
}

// formatInterval gives an estimate's bounds, each by format, or "" where it has
// none: "0.91 to 0.95", or "1,240 or more". A unit that they share is given once.
func formatInterval(e stats.Estimate, format func(float64) string) string {
	if !e.HasInterval() {
		return ""
	}
	if math.IsInf(e.Hi, 1) {
		return format(e.Lo) + " or more"
	}
	lo, hi := format(e.Lo), format(e.Hi)
	if number, unit, ok := strings.Cut(lo, " "); ok && strings.HasSuffix(hi, " "+unit) {
		lo = number
	}
	return lo + " to " + hi
}

// formatEstimate gives a figure with its interval, if it has one: 0.93 (0.91 to 0.95).
func formatEstimate(e stats.Estimate, format func(float64) string) string {
	if interval := formatInterval(e, format); interval != "" && e.Known() {
		return format(e.Value) + " (" + interval + ")"
	}
	return format(e.Value)
}

// caseName names a case on its device: "sort-u32 order=few resident 65,536".
func caseName(c sample.Case) string {
	size := ""
	if c.Size != 0 {
		size = formatCount(c.Size)
	}
	return join(" ", c.Workload, c.Params, c.Variant, size)
}

// join leaves out the parts that are empty.
func join(separator string, parts ...string) string {
	var kept []string
	for _, part := range parts {
		if part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, separator)
}

// formatUnits gives a computed size with its unit: 1,240 blocks.
func formatUnits(size float64, unit string) string {
	return join(" ", formatBatch(size), Plural(unit, math.Ceil(size)))
}
