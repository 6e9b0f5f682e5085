package file

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// A reader gives values their types and keeps the first mistake. Its methods
// take nil for a key that is absent, and return a zero value for it.
type reader struct {
	err       error
	variables []string     // that expressions may use
	seen      []expression // all that it has read
}

func (r *reader) fail(at *value, format string, args ...any) {
	if r.err == nil {
		r.err = mistakeAt(at.line, format, args...)
	}
}

// is reports whether v is there and of one of the kinds.
func (r *reader) is(v *value, described string, kinds ...unstable.Kind) bool {
	if v != nil && !slices.Contains(kinds, v.kind) {
		r.fail(v, "%s must be %s", v.key, described)
		return false
	}
	return v != nil
}

// table checks that v is a table with no keys but these.
func (r *reader) table(v *value, keys ...string) {
	if !r.is(v, "one table, with the keys "+strings.Join(keys, ", "), unstable.Table) {
		return
	}
	for _, item := range v.items {
		switch {
		case slices.Contains(keys, item.key):
		case v.key == "":
			r.fail(item, "unknown key %q: the top of the file takes %s", item.key, strings.Join(keys, ", "))
		case slices.Contains(topKeys, item.key) && item.key != "format" && item.key != "reference":
			r.fail(item, "unknown key %q in %s: move it to the top of the file, above the first [table]", item.key, v.key)
		default:
			r.fail(item, "unknown key %q: %s takes %s", item.key, v.key, strings.Join(keys, ", "))
		}
	}
}

// need returns an entry that a table must have.
func (r *reader) need(table *value, key, example string) *value {
	v := table.get(key)
	if v == nil {
		r.fail(table, "%s is missing: add a line such as %s = %s", key, key, example)
	}
	return v
}

// A word is text from the file, such as a path, with its line. Its zero value is absent.
type word struct {
	text string
	line int
}

func (r *reader) word(v *value) word {
	if !r.is(v, "text in quotes", unstable.String) {
		return word{}
	}
	if v.text == "" {
		r.fail(v, "%s is empty: give it a value, or remove it", v.key)
	}
	return word{text: v.text, line: v.line}
}

func (r *reader) words(v *value) (words []word) {
	for _, item := range v.list() {
		words = append(words, r.word(item))
	}
	return words
}

// Patterns are compiled when they are used, to keep the program's start quick.
const (
	namePattern       = `^[\pL\pN_][\pL\pM\pN_.+ -]{0,63}$`
	identifierPattern = `^[A-Za-z_]\w*$`
)

// name reads something that reports show.
func (r *reader) name(v *value) string {
	name := r.word(v).text
	if name != "" && !isName(name) {
		r.fail(v, "%s %q must be at most 64 letters, digits, spaces and _ . + -, and begin with a letter or digit", v.key, name)
	}
	return name
}

func isName(text string) bool { return regexp.MustCompile(namePattern).MatchString(text) }

func isIdentifier(text string) bool { return regexp.MustCompile(identifierPattern).MatchString(text) }

// options reads a compiler's options: text that spaces divide, or a list where one has a space.
func (r *reader) options(v *value) (options []string) {
	if v != nil && v.kind == unstable.String {
		return strings.Fields(v.text)
	}
	for _, option := range r.words(v) {
		options = append(options, option.text)
	}
	return options
}

// identifier reads the name of a function.
func (r *reader) identifier(v *value) word {
	w := r.word(v)
	w.text = strings.TrimSuffix(w.text, "()")
	if v != nil && !isIdentifier(w.text) {
		r.fail(v, "%s must name a function, and %q cannot", v.key, v.text)
	}
	return w
}

func (r *reader) choice(v *value, choices ...string) string {
	text := r.word(v).text
	if v != nil && !slices.Contains(choices, text) {
		r.fail(v, "%s is %q: choose from %s", v.key, text, strings.Join(choices, ", "))
	}
	return text
}

func (r *reader) boolean(v *value) bool {
	return r.is(v, "true or false, without quotes", unstable.Bool) && v.text == "true"
}

func (r *reader) whole(v *value, least, most uint64) uint64 {
	if !r.is(v, "a whole number, without quotes", unstable.Integer) {
		return 0
	}
	n, err := strconv.ParseUint(strings.TrimPrefix(v.text, "+"), 0, 64)
	if err != nil || n < least || n > most {
		r.fail(v, "%s is %s: it must be from %d to %d", v.key, v.text, least, most)
		return 0
	}
	return n
}

func (r *reader) number(v *value) float64 {
	if !r.is(v, "a number, without quotes", unstable.Integer, unstable.Float) {
		return 0
	}
	x, err := strconv.ParseFloat(v.text, 64)
	if err != nil || !(x >= 0) || math.IsInf(x, 0) {
		r.fail(v, "%s is %s: it must be a finite decimal number, 0 or more", v.key, v.text)
	}
	return x
}

func (r *reader) expression(v *value) expression {
	if !r.is(v, `a number, or an expression in quotes such as "64 * n"`, unstable.Integer, unstable.Float, unstable.String) {
		return expression{}
	}
	e, err := parseExpression(v.text, r.variables)
	if err != nil {
		r.fail(v, "%s %q: %v", v.key, v.text, err)
	}
	e.key, e.line = v.key, v.line
	r.seen = append(r.seen, e)
	return e
}

func (r *reader) expressions(v *value, most int) (list []expression) {
	if len(v.list()) > most {
		r.fail(v, "%s has %d values, and takes at most %d", v.key, len(v.list()), most)
	}
	for _, item := range v.list() {
		list = append(list, r.expression(item))
	}
	return list
}
