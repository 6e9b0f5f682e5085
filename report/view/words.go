package view

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"vkperf/analyze/stats"
	"vkperf/analyze/verdict"
	"vkperf/collect/sample"
)

const between = " · "

// counted gives "1 round" or "7 rounds".
func counted(n int, noun string) string { return formatSize(uint64(n), noun) }

// sentence ends a clause with a full stop. It adds no capital, as the first word may be a name.
func sentence(clause string) string { return strings.TrimSuffix(clause, ".") + "." }

func formatTimes(factor float64) string {
	if !stats.IsFinite(factor) {
		return unknown
	}
	return formatNumber(factor) + "×"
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
		return formatSize(uint64(size), unit)
	}
	suffixes := []string{"", "K", "M", "G", "T"}
	for len(suffixes) > 1 && size >= 1024 {
		size, suffixes = size/1024, suffixes[1:]
	}
	return strconv.FormatFloat(size, 'g', 4, 64) + suffixes[0]
}

var variantNames = map[string]string{
	sample.Resident:       "GPU, resident",
	sample.Roundtrip:      "GPU, with transfers",
	sample.OneCore:        "CPU, one core",
	sample.AllCores:       "CPU, all cores",
	verdict.BaselineGiven: "CPU, given rate",
}

func variantName(variant string) string { return cmp.Or(variantNames[variant], variant) }

func workloadName(c sample.Case) string { return join(" ", c.Workload, c.Params) }

func plural(unit string) string { return Plural(unit, 2) }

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
	return func(perSecond float64) string { return formatRate(perSecond, unit) }
}

// listSome lists the first few items as a sentence does, and counts the rest.
func listSome(items []string) string {
	const most = 3
	if len(items) > most {
		items = append(items[:most:most], formatCount(uint64(len(items)-most))+" more")
	}
	return joinClauses(items)
}

// joinClauses gives "a", "a, and b" or "a, b, and c".
func joinClauses(clauses []string) string {
	if len(clauses) < 2 {
		return join("", clauses...)
	}
	last := len(clauses) - 1
	return strings.Join(clauses[:last], ", ") + ", and " + clauses[last]
}

// shorten cuts text to so many characters, and shows that it did.
func shorten(text string, most int) string {
	if letters := []rune(text); len(letters) > most {
		return string(letters[:most-1]) + "…"
	}
	return text
}
