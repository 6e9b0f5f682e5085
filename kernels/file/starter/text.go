package starter

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"vkperf/gpu/abi"
	"vkperf/kernels/file"
)

type text struct{ strings.Builder }

func (t *text) line(format string, args ...any) { fmt.Fprintf(t, format+"\n", args...) }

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

// stub is a C function with a pointer of the right type to each buffer, and the values listed.
func (d *draft) stub() string {
	var t text
	unit := "units"
	if d.inFrames {
		unit = "rows"
	}
	t.line(`#include "vkperf.h" // vkperf writes it from the kernel file` + "\n")
	t.line("// Gives the right answer for the %s from first to first + count - 1.", unit)
	t.line("void reference(void *const *buffers, const void *push, uint64_t first, uint64_t count) {")
	t.line("    const vkperf_batch *batch = (const vkperf_batch *)push;")
	for i, b := range d.buffers {
		name, pointer := b.name, file.CType(b.scalar)+" *"
		if slices.Contains([]string{"buffers", "push", "first", "count", "batch", "i", "x", "y"}, name) {
			name += "_"
		}
		if b.role == "in" {
			pointer = "const " + pointer
		}
		about := b.about
		if b.scalar.Bytes == 2 && b.scalar.Class >= abi.Float {
			about += ", as their bits"
		}
		t.line("    %s%s = (%[1]s)buffers[%[3]d]; // %[4]s", pointer, name, i, plain(about))
	}
	for _, v := range d.values {
		if v.t != nil {
			t.line("    // batch->values.%s is %s", plain(v.key), plain(v.t.String()))
		}
	}
	if d.inFrames {
		t.line("\n    for (uint64_t y = first; y < first + count; y++) {\n        for (uint64_t x = 0; x < batch->w; x++) {")
		t.line("            // Do what the kernel does for pixel (x, y).\n        }\n    }\n}")
	} else {
		t.line("\n    for (uint64_t i = first; i < first + count; i++) {\n        // Do what the kernel does for unit i, of batch->n.\n    }\n}")
	}
	return t.String()
}
