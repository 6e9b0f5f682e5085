package foreign

import (
	"regexp"
	"strings"
	"sync"

	"vkperf/collect/sample/lists"
)

// A Role is what a part of a benchmark's name means.
type Role int

// The roles.
const (
	Title    Role = iota // the name proper
	Argument             // a param, and one that may be the size
	Setting              // a param that is the size only if the user says so
	Template             // likewise, from between < and >
	Size                 // the size
	Option               // how the tool timed it, or a heading's unit; never a param
)

// A Part is a piece of a name, which is spelt Before + Value + After. An argument with no name has no Key.
type Part struct {
	Role                 Role
	Key                  string
	Before, Value, After string
}

// IsParam reports whether the part may become a param.
func (p Part) IsParam() bool { return p.Role == Argument || p.Role == Setting || p.Role == Template }

func nameOf(parts []Part) string {
	var name strings.Builder
	for _, p := range parts {
		name.WriteString(p.Before + p.Value + p.After)
	}
	return name.String()
}

func namedPart(role Role, key, value string) Part {
	return Part{Role: role, Key: key, Before: "/" + key + "=", Value: value}
}

// splitName takes apart a name such as sort<float>/order:random/1024.
func splitName(name string) []Part {
	var parts []Part
	for i, segment := range splitOutsideBrackets(name, '/') {
		head, template := segment, ""
		if open := strings.IndexByte(segment, '<'); open > 0 && strings.HasSuffix(segment, ">") {
			head, template = segment[:open], segment[open+1:len(segment)-1]
		}
		if i == 0 {
			parts = append(parts, Part{Role: Title, Value: head})
		} else {
			parts = append(parts, argumentParts(head)...)
		}
		if head != segment {
			parts = append(parts, templateParts(template)...)
		}
	}
	return parts
}

var (
	namedArgument = lazyRegexp(`^([^=:]+)[=:]([^:].*)$`)
	wordThenSize  = lazyRegexp(`^(\pL+)[-_](\d.*)$`)     // size_1024, random_1024
	sizeThenWord  = lazyRegexp(`^(\d[^-_]*)[-_](\pL+)$`) // 1024_items
)

func argumentParts(text string) []Part {
	if m := namedArgument().FindStringSubmatch(text); m != nil {
		return []Part{{Role: Argument, Key: m[1], Before: "/" + text[:len(m[1])+1], Value: m[2]}}
	}
	if m := wordThenSize().FindStringSubmatch(text); m != nil && isSize(m[2]) {
		if isSizeWord(m[1]) {
			return []Part{{Role: Argument, Key: m[1], Before: "/" + text[:len(m[1])+1], Value: m[2]}}
		}
		return []Part{{Role: Argument, Before: "/", Value: m[1]}, {Role: Argument, Before: text[len(m[1]):][:1], Value: m[2]}}
	}
	if m := sizeThenWord().FindStringSubmatch(text); m != nil && isSize(m[1]) {
		if isSizeWord(m[2]) {
			return []Part{{Role: Argument, Key: m[2], Before: "/", Value: m[1], After: text[len(m[1]):]}}
		}
		return []Part{{Role: Argument, Before: "/", Value: m[1]}, {Role: Argument, Before: text[len(m[1]):][:1], Value: m[2]}}
	}
	return []Part{{Role: Argument, Before: "/", Value: text}}
}

func templateParts(list string) []Part {
	var parts []Part
	before := "<"
	for _, item := range splitOutsideBrackets(list, ',') {
		value := strings.TrimLeft(item, " ")
		parts = append(parts, Part{Role: Template, Before: before + item[:len(item)-len(value)], Value: value})
		before = ","
	}
	parts[len(parts)-1].After = ">"
	return parts
}

func splitOutsideBrackets(text string, separator byte) []string {
	var pieces []string
	depth, start := 0, 0
	for i := range len(text) {
		switch c := text[i]; {
		case c == '<' && strings.IndexByte(text[i:], '>') > 0 && !strings.HasPrefix(text[i:], "<<"):
			depth++
		case c == '>' && depth > 0:
			depth--
		case c == separator && depth == 0:
			pieces, start = append(pieces, text[start:i]), i+1
		}
	}
	return append(pieces, text[start:])
}

// lazyRegexp compiles on first use, so that the other commands start no slower.
func lazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// Title is the series' name without its arguments or its unit.
func (s *Series) Title() string {
	return nameOf(lists.Filter(s.Parts, func(p Part) bool { return p.Role == Title }))
}

// IsCalled reports whether name is the series' whole name in any letter case, with or without its arguments and its unit.
func (s *Series) IsCalled(name string) bool {
	withUnit := nameOf(lists.Filter(s.Parts, func(p Part) bool { return p.Role == Title || p.Role == Option }))
	return strings.EqualFold(name, s.Name) || strings.EqualFold(name, withUnit) || strings.EqualFold(name, s.Title())
}
