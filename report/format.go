// Package report formats what package analyze decided, for a terminal, a
// script, a spreadsheet, a review or a browser. It decides nothing itself.
package report

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"vkperf/analyze"
	"vkperf/analyze/stats"
	"vkperf/analyze/verdict"
	"vkperf/collect/sample"
)

// Unknown stands for a figure that there is not, in text meant for people.
const Unknown = "-"

// IsKnown reports whether there is a figure to show.
func IsKnown(value float64) bool { return !math.IsNaN(value) && !math.IsInf(value, 0) }

// FormatCount gives a whole number with its thousands set apart: 32,400.
func FormatCount(n uint64) string { return analyze.GroupThousands(strconv.FormatUint(n, 10)) }

// FormatRate gives units a second: 1.41 Mblock/s. An empty unit gives 1.41 M/s.
func FormatRate(perSecond float64, unit string) string {
	if !IsKnown(perSecond) {
		return Unknown
	}
	prefixes := []string{"", "k", "M", "G", "T"}
	for len(prefixes) > 1 && perSecond >= 999.5 {
		perSecond, prefixes = max(perSecond/1000, 1), prefixes[1:]
	}
	return FormatNumber(perSecond) + " " + prefixes[0] + unit + "/s"
}

// FormatBandwidth gives bytes a second in GB/s of 10^9 bytes.
func FormatBandwidth(bytesPerSecond float64) string {
	if !IsKnown(bytesPerSecond) {
		return Unknown
	}
	return FormatNumber(bytesPerSecond/1e9) + " GB/s"
}

// FormatSize gives a batch with its unit, and bytes in binary units: 32,400 blocks, 256 MiB.
func FormatSize(size uint64, unit string) string {
	if unit != "byte" {
		return FormatCount(size) + " " + Plural(unit, float64(size))
	}
	units := []string{"B", "KiB", "MiB", "GiB", "TiB"}
	for len(units) > 1 && size > 0 && size%1024 == 0 {
		size, units = size/1024, units[1:]
	}
	return FormatCount(size) + " " + units[0]
}

// FormatShare gives a fraction as a percentage: 42%, 3.1%.
func FormatShare(fraction float64) string {
	switch {
	case !IsKnown(fraction):
		return Unknown
	case math.Abs(fraction) < 0.0995:
		return fmt.Sprintf("%.1f%%", 100*fraction)
	}
	return fmt.Sprintf("%.0f%%", 100*fraction)
}

// FormatInterval gives an estimate's bounds, each by format, or "" where it has
// none: "0.91 to 0.95", or "1,240 or more". A unit that they share is given once.
func FormatInterval(e stats.Estimate, format func(float64) string) string {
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

// FormatEstimate gives a figure with its interval, if it has one: 0.93 (0.91 to 0.95).
func FormatEstimate(e stats.Estimate, format func(float64) string) string {
	if interval := FormatInterval(e, format); interval != "" && e.Known() {
		return format(e.Value) + " (" + interval + ")"
	}
	return format(e.Value)
}

// FormatBreakEven gives a break-even in a few words, with its interval.
func FormatBreakEven(b verdict.BreakEven) string {
	switch b.Kind {
	case verdict.BreakEvenAlways:
		text := "always, from " + FormatCount(uint64(b.Value))
		if b.Hi > b.Value {
			text += " (" + FormatInterval(b.Estimate, FormatBatch) + ")"
		}
		return text
	case verdict.BreakEvenMeasured:
		return FormatEstimate(b.Estimate, FormatBatch)
	case verdict.BreakEvenExtrapolated:
		return FormatEstimate(b.Estimate, FormatBatch) + ", extrapolated"
	case verdict.BreakEvenNever:
		text := "never"
		if IsKnown(b.Lo) {
			text += " (or from " + FormatBatch(b.Lo) + ")"
		}
		if b.WonTo != 0 {
			text += "; it won " + sizeRange(b.WonFrom, b.WonTo)
		}
		return text
	}
	return "unknown"
}

func sizeRange(from, to uint64) string {
	if from == to {
		return "at " + FormatCount(from)
	}
	return "from " + FormatCount(from) + " to " + FormatCount(to)
}

// DeviceName names a device with its back end, and says so if it is software.
func DeviceName(backend, device string, software bool) string {
	name := joinWords(backend, device)
	if software {
		name += " (software)"
	}
	return name
}

// CaseName names a case on its device: "sort-u32 order=few resident 65,536".
func CaseName(c sample.Case) string {
	size := ""
	if c.Size != 0 {
		size = FormatCount(c.Size)
	}
	return joinWords(c.Workload, c.Params, c.Variant, size)
}

func joinWords(words ...string) string { return Join(" ", words...) }

// Join leaves out the parts that are empty.
func Join(separator string, parts ...string) string {
	var kept []string
	for _, part := range parts {
		if part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, separator)
}
