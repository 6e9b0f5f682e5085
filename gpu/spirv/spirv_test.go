package spirv

import (
	"slices"
	"strings"
	"testing"

	"vkperf/shaders"
)

func TestParseFindsTheInterface(t *testing.T) {
	module, err := Parse([]byte(shaders.VP9MC.SPIRV()))
	if err != nil {
		t.Fatal(err)
	}
	entry, err := module.Entry("main")
	if err != nil {
		t.Fatal(err)
	}
	if want := []Binding{{0, 0, true}, {0, 1, true}, {0, 2, true}}; !slices.Equal(module.Bindings, want) || module.PushBytes != 16 {
		t.Errorf("bindings %v and %d bytes of push constants", module.Bindings, module.PushBytes)
	}
	if plain, special := entry.Group(nil), entry.Group(map[uint32]uint32{0: 64}); plain != [3]uint32{256, 1, 1} || special != [3]uint32{64, 1, 1} {
		t.Errorf("workgroups of %v, and of %v when specialised", plain, special)
	}
	for cause, err := range map[string]error{"binding 2": module.Fits(2, 4), "16 bytes of push constants": module.Fits(3, 3)} {
		if err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want an error about %s", err, cause)
		}
	}
}

func TestParseRefusesEveryTruncation(t *testing.T) {
	code := []byte(shaders.Fill.SPIRV())
	for length := range code {
		if _, err := Parse(code[:length]); err == nil {
			t.Fatalf("took the first %d bytes of %d", length, len(code))
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(shaders.Fill.SPIRV()))
	f.Fuzz(func(t *testing.T, code []byte) {
		if module, err := Parse(code); err == nil && (len(module.Entries) == 0 || 4*len(module.Words) != len(code)) {
			t.Errorf("accepted a module with %d entries and %d words", len(module.Entries), len(module.Words))
		}
	})
}
