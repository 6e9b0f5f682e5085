package file

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// A mistake is something for the user to mend on one line of the kernel file.
type mistake struct {
	line  int
	text  string
	cause error // where another package found it
}

func (m *mistake) Unwrap() error { return m.cause }

func (m *mistake) Error() string { return fmt.Sprintf("line %d: %s", m.line, m.text) }

func mistakeAt(line int, format string, args ...any) error {
	return &mistake{line: line, text: fmt.Sprintf(format, args...)}
}

// A value is a TOML value that remembers where it was written.
type value struct {
	key   string // an array's items have the array's
	line  int
	kind  unstable.Kind // Table and Array, however they were spelled
	text  string
	items []*value // of a table or an array, in the file's order
}

// get returns a table's entry, or nil.
func (v *value) get(key string) *value {
	if v == nil || v.kind != unstable.Table {
		return nil
	}
	for _, item := range v.items {
		if item.key == key {
			return item
		}
	}
	return nil
}

// list returns an array's items, and takes any other value for an array of one.
func (v *value) list() []*value {
	switch {
	case v == nil:
		return nil
	case v.kind == unstable.Array:
		return v.items
	}
	return []*value{v}
}

// listOf returns a list of texts that the file does not spell out.
func listOf(key string, line int, texts ...string) *value {
	list := &value{key: key, line: line, kind: unstable.Array}
	for _, text := range texts {
		list.items = append(list.items, &value{key: key, line: line, kind: unstable.String, text: text})
	}
	return list
}

func itoa(n uint64) string { return strconv.FormatUint(n, 10) }

func parseDocument(text []byte) (*value, error) {
	// The decoder enforces all of TOML but forgets lines; the parser under it keeps them.
	if err := toml.Unmarshal(text, &map[string]any{}); err != nil {
		return nil, syntaxMistake(text, err)
	}
	var d document
	d.Reset(text)
	root := &value{line: 1, kind: unstable.Table}
	for table := root; d.NextExpression(); {
		switch node := d.Expression(); node.Kind {
		case unstable.KeyValue:
			d.assign(table, node)
		case unstable.Table:
			table, _ = d.walk(root, node)
		case unstable.ArrayTable:
			array, line := d.walk(root, node)
			table = &value{key: array.key, line: line, kind: unstable.Table}
			array.kind, array.items = unstable.Array, append(array.items, table)
		}
	}
	return root, d.Error()
}

func syntaxMistake(text []byte, err error) error {
	line := 1
	if located, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ = located.Position()
	}
	remedy := `write key = value, once for each key, with text and expressions in "straight quotes"`
	lines := strings.Split(string(text), "\n")
	switch written := lines[min(line, len(lines))-1]; {
	case strings.ContainsRune(written, '\u00a0'):
		remedy = "the line has a no-break space; type a plain one in its place"
	case strings.ContainsRune(written, '\\'):
		remedy = "write paths with /"
	}
	return mistakeAt(line, "this is not TOML (%s): %s", strings.TrimPrefix(err.Error(), "toml: "), remedy)
}

type document struct{ unstable.Parser }

// walk follows node's dotted key down from a table, and makes what is missing.
func (d *document) walk(at *value, node *unstable.Node) (found *value, line int) {
	for keys := node.Key(); keys.Next(); {
		if at.kind == unstable.Array {
			at = at.items[len(at.items)-1]
		}
		key := string(keys.Node().Data)
		line = d.Shape(keys.Node().Raw).Start.Line
		if at.get(key) == nil {
			at.items = append(at.items, &value{key: key, line: line, kind: unstable.Table})
		}
		at = at.get(key)
	}
	return at, line
}

func (d *document) assign(table *value, keyValue *unstable.Node) {
	entry, _ := d.walk(table, keyValue)
	d.fill(entry, keyValue.Value())
}

func (d *document) fill(v *value, node *unstable.Node) {
	v.kind, v.text = node.Kind, string(node.Data)
	if node.Raw.Length > 0 {
		v.line = d.Shape(node.Raw).Start.Line
	}
	if node.Kind == unstable.InlineTable {
		v.kind = unstable.Table
	}
	for children := node.Children(); children.Next(); {
		if v.kind == unstable.Table {
			d.assign(v, children.Node())
			continue
		}
		item := &value{key: v.key, line: v.line}
		d.fill(item, children.Node())
		v.items = append(v.items, item)
	}
}
