package spirv

import (
	"testing"

	"vkperf/shaders"
)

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
		module, err := Parse(code)
		if err != nil {
			return
		}
		if _, err := module.Reflect(module.Entries[0], nil); err != nil || 4*len(module.Words) != len(code) {
			t.Errorf("accepted a module of %d words, which then gave %v", len(module.Words), err)
		}
	})
}
