package convert

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"vkperf/collect/sample"
	"vkperf/collect/sample/foreign"
	"vkperf/collect/sample/lists"
)

// Variants are those that a series may be imported as.
var Variants = []string{sample.Resident, sample.Roundtrip, sample.OneCore, sample.AllCores}

// A Rule says that the series whose names hold Pattern, in any letter case, are of Variant.
type Rule struct{ Variant, Pattern string }

// ParseRule reads VARIANT=PATTERN.
func ParseRule(text string) (Rule, error) {
	variant, pattern, _ := strings.Cut(text, "=")
	at := slices.IndexFunc(Variants, func(v string) bool { return sample.Plain(v) == sample.Plain(variant) })
	pattern = strings.TrimSpace(pattern)
	if at < 0 || pattern == "" {
		return Rule{}, fmt.Errorf("--as %q: want VARIANT=PATTERN, with part of a series' name for PATTERN, and for VARIANT one of %s", text, strings.Join(Variants, ", "))
	}
	return Rule{Variants[at], strings.ToValidUTF8(pattern, "\ufffd")}, nil
}

func (r Rule) String() string { return "--as " + sample.ShellWord(r.Variant+"="+r.Pattern) }

// A span is where a pattern lies in a series' name. It starts below 0 if the pattern starts in the file's name.
type span struct{ start, end int }

// matches finds the rule's series: those with exactly that name, or else those whose names hold it,
// or else those that hold it once FILE: is put before their names.
func (r Rule) matches(files []*foreign.File) map[*foreign.Series]span {
	pattern := regexp.MustCompile("(?i)" + regexp.QuoteMeta(r.Pattern))
	exact, partial, withFile := map[*foreign.Series]span{}, map[*foreign.Series]span{}, map[*foreign.Series]span{}
	for _, f := range files {
		for _, s := range f.Series {
			prefix := f.Name + ":"
			if at := pattern.FindStringIndex(s.Name); at != nil {
				partial[s] = span{at[0], at[1]}
				if s.IsCalled(r.Pattern) {
					exact[s] = partial[s]
				}
			} else if at := pattern.FindStringIndex(prefix + s.Name); at != nil {
				withFile[s] = span{at[0] - len(prefix), at[1] - len(prefix)}
			}
		}
	}
	if len(exact) > 0 {
		return exact
	}
	if len(partial) > 0 {
		return partial
	}
	return withFile
}

// choose applies the rules. Where two match a series, the one that matches only some of the other's series wins.
func choose(files []*foreign.File, rules []Rule) (chosen []*Choice, leftOut []*foreign.Series, err error) {
	matches := make([]map[*foreign.Series]span, len(rules))
	for i, rule := range rules {
		matches[i] = rule.matches(files)
	}
	narrower := narrowerRules(matches)
	used := map[Rule]bool{}
	for _, f := range files {
		for _, s := range f.Series {
			var winners []int
			for i := range rules {
				has := func(rule int) bool { _, ok := matches[rule][s]; return ok }
				if has(i) && !slices.ContainsFunc(narrower[i], has) {
					winners = append(winners, i)
				}
			}
			if len(winners) == 0 {
				leftOut = append(leftOut, s)
				continue
			}
			rule := rules[winners[0]]
			for _, i := range winners {
				if rules[i].Variant != rule.Variant {
					return nil, nil, fmt.Errorf("%s and %s both match %s; use patterns that tell the series apart", rule, rules[i], s.Name)
				}
				used[rules[i]] = true
			}
			chosen = append(chosen, &Choice{File: f, Series: s, Case: sample.Case{Variant: rule.Variant}, rule: rule, span: matches[winners[0]][s]})
		}
	}
	for _, rule := range rules {
		if !used[rule] {
			return nil, nil, fmt.Errorf("%s %w", rule, ErrNoMatch)
		}
	}
	return chosen, leftOut, nil
}

// narrowerRules lists, for each rule, those that match some of its series and no others.
func narrowerRules(matches []map[*foreign.Series]span) [][]int {
	narrower := make([][]int, len(matches))
	for i, wide := range matches {
		for j, narrow := range matches {
			shared := 0
			for s := range narrow {
				if _, ok := wide[s]; ok {
					shared++
				}
			}
			if shared == len(narrow) && shared < len(wide) {
				narrower[i] = append(narrower[i], j)
			}
		}
	}
	return narrower
}

// Patterns gives a pattern for each implementation that the files seem to hold, for the user to choose from.
// Unless the files are separate runs of one program, a name that is in several of them gets FILE: before it.
func Patterns(files []*foreign.File, separateRuns bool) []string {
	const most = 8
	var patterns []string
	for _, nameOf := range []func(*foreign.Series) string{(*foreign.Series).Title, func(s *foreign.Series) string { return s.Name }} {
		fileCount := map[string]int{}
		for _, f := range files {
			for _, name := range lists.Distinct(lists.Map(f.LikelyTimes(), nameOf)) {
				fileCount[name]++
			}
		}
		patterns = nil
		for _, f := range files {
			for _, name := range lists.Map(f.LikelyTimes(), nameOf) {
				if fileCount[name] > 1 && !separateRuns {
					name = f.Name + ":" + name
				}
				patterns = append(patterns, name)
			}
		}
		patterns = lists.Distinct(patterns)
		if len(patterns) > 1 { // with one title, the arguments tell the sides apart
			break
		}
	}
	return patterns[:min(len(patterns), most)]
}
