package page

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"vkperf/collect/sample"
	"vkperf/report"
)

const between = " · "

// counted gives "1 round" or "7 rounds".
func counted(n int, noun string) string { return report.FormatSize(uint64(n), noun) }

// sentence ends a clause with a full stop. It adds no capital, as the first word may be a name.
func sentence(clause string) string { return strings.TrimSuffix(clause, ".") + "." }

func times(factor float64) string {
	if !report.IsKnown(factor) {
		return report.Unknown
	}
	return report.FormatNumber(factor) + "×"
}

// when gives an RFC 3339 time to the minute, in the zone in which it was written.
func when(stamp string) string {
	t, err := time.ParseInLocation(time.RFC3339, stamp, time.UTC)
	if err != nil {
		return stamp
	}
	return t.Format("2006-01-02 15:04 MST")
}

var trailingZeros = regexp.MustCompile(`\.0+\b|(\.\d*[1-9])0+\b`)

// brief makes a format fit for an axis, where 10 µs says as much as 10.0 µs.
func brief(format func(float64) string) func(float64) string {
	return func(value float64) string {
		if value == 0 {
			return "0"
		}
		return trailingZeros.ReplaceAllString(format(value), "$1")
	}
}

// shortSize gives a power of two as --sizes takes it: 64K, or 64 KiB for bytes.
func shortSize(size float64, unit string) string {
	if unit == "byte" {
		return report.FormatSize(uint64(size), unit)
	}
	suffixes := []string{"", "K", "M", "G", "T"}
	for len(suffixes) > 1 && size >= 1024 {
		size, suffixes = size/1024, suffixes[1:]
	}
	return strconv.FormatFloat(size, 'g', 4, 64) + suffixes[0]
}

var variantNames = map[string]string{
	sample.Resident:  "GPU, resident",
	sample.Roundtrip: "GPU, with transfers",
	sample.OneCore:   "CPU, one core",
	sample.AllCores:  "CPU, all cores",
}

func variantName(variant string) string { return cmp.Or(variantNames[variant], variant) }

func workloadName(c sample.Case) string { return report.Join(" ", c.Workload, c.Params) }

func plural(unit string) string { return report.Plural(unit, 2) }

// capital begins one of vkperf's own clauses as a sentence.
func capital(clause string) string {
	first, size := utf8.DecodeRuneInString(clause)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + clause[size:]
}

func paramsName(params string) string { return cmp.Or(params, "defaults") }

func rateOf(unit string) func(float64) string {
	return func(perSecond float64) string { return report.FormatRate(perSecond, unit) }
}
