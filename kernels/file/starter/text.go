package starter

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
)

type text struct{ strings.Builder }

func (t *text) line(format string, args ...any) { fmt.Fprintf(&t.Builder, format+"\n", args...) }

// noted writes a line of the kernel file with a comment beside it, if there is one.
func (t *text) noted(line, note string) {
	if note == "" {
		t.line("%s", line)
	} else {
		t.line("%-35s # %s", line, plain(note))
	}
}

// plain keeps a name from a binary within its comment.
func plain(note string) string { return regexp.MustCompile(`[^ -~]|\\`).ReplaceAllString(note, "?") }

// quote writes a TOML string, whose escapes include JSON's.
func quote(s string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(s) // it cannot fail on a string
	return strings.TrimSpace(quoted.String())
}

func key(name string) string {
	if regexp.MustCompile(`^\w+$`).MatchString(name) {
		return name
	}
	return quote(name)
}
