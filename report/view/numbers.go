package view

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"vkperf/analyze"
	"vkperf/analyze/stats"
)

// formatNumber gives three significant figures, or the whole number where that
// has more. What is below 1 never reads as 1: ratios and margins turn there.
func formatNumber(value float64) string {
	if !stats.IsFinite(value) {
		return unknown
	}
	size := math.Abs(value)
	switch {
	case size == 0 || size >= 99.95:
		return analyze.FormatCount(value)
	case size < 1e-5:
		return strconv.FormatFloat(value, 'e', 2, 64)
	case size < 1:
		value = math.Copysign(min(size, 0.999), value)
	}
	decimals := 2 - int(math.Floor(math.Log10(math.Abs(value)/0.9995)))
	return strconv.FormatFloat(value, 'f', decimals, 64)
}

// formatBatch gives a computed size to three figures, rounded up: 1,240.
func formatBatch(size float64) string {
	if !stats.IsFinite(size) {
		return unknown
	}
	step := math.Pow(10, max(0, math.Floor(math.Log10(size))-2))
	return analyze.FormatCount(math.Ceil(size/step-1e-9) * step)
}

// formatTime gives nanoseconds in the unit that suits them: 48.3 µs.
func formatTime(ns float64) string {
	if !stats.IsFinite(ns) {
		return unknown
	}
	value, units := ns, []string{"ns", "µs", "ms", "s"}
	if ns != 0 && math.Abs(ns) < 0.9995 {
		return formatNumber(ns*1000) + " ps"
	}
	for len(units) > 1 && math.Abs(value) >= 999.5 {
		value, units = value/1000, units[1:]
		value = math.Copysign(max(math.Abs(value), 1), value)
	}
	return formatNumber(value) + " " + units[0]
}

// formatChange gives a fraction as a percentage with its sign: +7.2%.
func formatChange(fraction float64) string {
	if !stats.IsFinite(fraction) {
		return unknown
	}
	if fraction >= 0.9995 {
		return "+" + analyze.FormatCount(100*fraction) + "%"
	}
	return fmt.Sprintf("%+.1f%%", 100*fraction)
}

// Plural gives the form of a unit's name that goes with a count.
func Plural(unit string, count float64) string {
	switch {
	case count == 1 || unit == "" || strings.HasSuffix(unit, "s"):
		return unit
	case strings.HasSuffix(unit, "ch") || strings.HasSuffix(unit, "sh") || strings.HasSuffix(unit, "x"):
		return unit + "es"
	case len(unit) > 1 && strings.HasSuffix(unit, "y") && !strings.ContainsRune("aeou", rune(unit[len(unit)-2])):
		return unit[:len(unit)-1] + "ies"
	}
	return unit + "s"
}
