package foreign

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"vkperf/collect/sample/lists"
)

// UnitNs gives the nanoseconds in a unit of time such as "ms", or 0 if it is none.
func UnitNs(unit string) float64 {
	switch strings.ToLower(unit) {
	case "ns", "nsec", "nsecs", "nanos", "nanosec", "nanosecond", "nanoseconds":
		return 1
	case "us", "µs", "μs", "usec", "usecs", "µsec", "μsec", "micros", "microsec", "microsecs", "microsecond", "microseconds":
		return 1e3
	case "ms", "msec", "msecs", "millis", "millisec", "millisecs", "millisecond", "milliseconds":
		return 1e6
	case "s", "sec", "secs", "second", "seconds":
		return 1e9
	}
	return 0
}

var (
	headingWord = lazyRegexp(`[^\s()\[\]{}_.,:/-]+`)
	camelUnit   = lazyRegexp(`[a-z\d]([MUN][sS]|Secs?|Seconds|Millis|Micros|Nanos)$`) // cpuTimeMs
	// notATime matches a rate, a ratio, a spread, or a time for each element.
	notATime = lazyRegexp(`(?i)(^|[^a-z])(speed.?up|ratio|[kmgt]?flops?|[kmgt]i?bp?s|bandwidth|throughput|fps|std|stdd?ev|sd|variance|err|iqr)($|[^a-z])|%|` +
		`(/|per[ _]?)\s*(s|sec|second|el|elem|element|item|byte|key|pixel|px)($|[^a-z])`)
	// fromStandardLibrary matches a "std" that is no standard deviation.
	fromStandardLibrary = lazyRegexp(`(?i)std(::|[ _.-]?(stable|sort|nth|partial|partition|reduce|accumulate|transform|copy|fill|find|merge|inclusive|exclusive|par($|[^a-z])|lib|vector))`)
	timeInSeconds       = lazyRegexp(`(?i)(time|\bt)\s*/\s*s$`) // as physicists write it
)

// splitHeading gives a column's name in parts, and its unit's nanoseconds or 0.
func splitHeading(heading string) (parts []Part, unitNs float64) {
	words := headingWord().FindAllStringIndex(heading, -1)
	if m := camelUnit().FindStringSubmatchIndex(heading); m != nil {
		words = append(words, m[2:])
	}
	for i, at := range slices.Backward(words) {
		word := heading[at[0]:at[1]]
		// Away from the end, "MS" and "s" are more likely to be parts of a name.
		inBrackets := strings.HasSuffix(heading[:at[0]], "(") || strings.HasSuffix(heading[:at[0]], "[")
		if UnitNs(word) == 0 || i < len(words)-1 && !inBrackets && (word == "s" || word != strings.ToLower(word)) {
			continue
		}
		before := strings.TrimRight(heading[:at[0]], " ([{_.,:/-")
		after := strings.TrimLeft(heading[at[1]:], " )]}_.,:-")
		return []Part{
			{Role: Title, Value: before}, {Role: Option, Value: heading[len(before) : len(heading)-len(after)]}, {Role: Title, Value: after},
		}, UnitNs(word)
	}
	return []Part{{Role: Title, Value: heading}}, 0
}

func holdsNoTime(heading string) bool {
	return notATime().MatchString(fromStandardLibrary().ReplaceAllString(heading, "")) && !timeInSeconds().MatchString(heading)
}

// withSpread matches "1.5 ± 0.1 ms" and "1.5 ms +/- 20 us".
var withSpread = lazyRegexp(`^(.*\d) ?(\pL*) ?(?:±|\+/?-) ?[\d.,]+(?:[eE][-+]?\d+)? ?(?:%|(\pL*))$`)

// splitCell takes the unit from a cell such as "12.5 ms", and drops Markdown's emphasis and a spread. unitNs is 0 if it has none.
func splitCell(cell string) (number string, unitNs float64) {
	cell = strings.Trim(cell, "*`")
	if strings.ContainsAny(cell, "±+") {
		if m := withSpread().FindStringSubmatch(cell); m != nil {
			cell = m[1] + cmp.Or(m[2], m[3])
		}
	}
	number = strings.TrimRightFunc(cell, unicode.IsLetter)
	if unitNs := UnitNs(cell[len(number):]); unitNs != 0 {
		return strings.TrimSpace(number), unitNs
	}
	return cell, 0
}

// LacksUnit reports whether the file gives one of the series' times no unit.
func (s *Series) LacksUnit() bool {
	return slices.ContainsFunc(s.Timings, func(t *Timing) bool { return t.UnitNs == 0 && !math.IsNaN(t.Host) })
}

// LikelyTimes leaves out the series that have no unit, if others have one.
func (f *File) LikelyTimes() []*Series {
	if withUnit := lists.Filter(f.Series, func(s *Series) bool { return !s.LacksUnit() }); len(withUnit) > 0 {
		return withUnit
	}
	return f.Series
}
