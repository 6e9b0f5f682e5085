package spirv

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"vkperf/gpu/abi"
	"vkperf/gpu/testenv"
)

func reflectGLSL(t *testing.T, text string, values map[uint32]uint64, options ...string) *abi.Interface {
	t.Helper()
	output := filepath.Join(t.TempDir(), "shader.spv")
	command := exec.Command(testenv.Tool(t, "glslangValidator"), append([]string{"--stdin", "-V", "-S", "comp", "-o", output}, options...)...)
	command.Stdin = strings.NewReader(text)
	testenv.Output(t, command)
	code, err := os.ReadFile(output)
	if err != nil {
		t.Fatal(err)
	}
	module, err := Parse(code)
	if err != nil {
		t.Fatal(err)
	}
	takes, err := module.Reflect("main", values)
	if err != nil {
		t.Fatal(err)
	}
	return takes
}

const everyKind = `#version 450
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_nonuniform_qualifier : require
layout(local_size_x_id = 0, local_size_y = 2) in;
layout(constant_id = 1) const int TILE = 4;
layout(constant_id = 2) const bool FAST = true;
layout(buffer_reference) buffer Words { uint words[]; };
layout(binding = 0) readonly buffer A { vec4 a[]; };
layout(binding = 0) readonly buffer AsWords { uint aWords[]; };
layout(binding = 1, rg16f) uniform writeonly image3D volume;
layout(binding = 2) uniform sampler2D planes[3];
layout(binding = 3) buffer Never { uint never; };
layout(set = 2, binding = 0) uniform Look { float unused; mat3 turn; layout(row_major) mat2 rows; } look;
layout(set = 2, binding = 1) uniform utexture2D many[];
layout(set = 2, binding = 2) uniform sampler nearest;
layout(set = 2, binding = 3) uniform samplerBuffer table;
layout(push_constant) uniform Push { uint n; layout(offset = 16) Words to; };
shared float tile[2 * TILE + 1];
float helper() { return texelFetch(table, 0).x + float(texture(usampler2D(many[n], nearest), vec2(0)).x); }
void main() {
    tile[n] = FAST ? look.turn[0][0] + look.rows[0][0] : helper();
    to.words[0] = 1;
    imageStore(volume, ivec3(0), a[0] + tile[1] + textureLod(planes[1], vec2(0), 0));
}`

func TestReflectFindsEveryKindOfArgument(t *testing.T) {
	takes := reflectGLSL(t, everyKind, map[uint32]uint64{0: 32, 1: 10})
	var got []string
	for _, a := range takes.Arguments {
		got = append(got, fmt.Sprint(a.Names, " ", a.Declared, " x", a.Count, " ", a.Format, " ", a.Writes, " ", a.UnusedMembers))
	}
	want := `[a A binding0 aWords AsWords binding0] storage buffer x0  false []
[volume binding1] 3D storage image x0 rg16f true []
[planes binding2] 2D image with a sampler x3  false []
[look Look set2_binding0] uniform buffer x0  false [unused]
[many set2_binding1] 2D sampled image x-1  false []
[nearest set2_binding2] sampler x0  false []
[table set2_binding3] uniform texel buffer x0  false []
[Push push] push constants x0  false []
[constant0] u32 x0  false []
[TILE constant1] i32 x0  false []
[FAST constant2] bool x0  false []`
	if strings.Join(got, "\n") != want {
		t.Errorf("got:\n%s", strings.Join(got, "\n"))
	}
	if takes.Group != [3]uint32{32, 2, 1} || takes.GroupIDs != [3]int64{0, -1, -1} || takes.SharedBytes != 4*21 {
		t.Errorf("workgroup %v by the constants %v, and %d bytes shared", takes.Group, takes.GroupIDs, takes.SharedBytes)
	}
	for index, want := range map[int]string{3: "[0 16 20 24 32 36 40 48 52 56 64 80 68 84]", 7: "[0 16]"} {
		var offsets []uint64
		for offset := range takes.Arguments[index].Type.Scalars() {
			offsets = append(offsets, offset)
		}
		if fmt.Sprint(offsets) != want {
			t.Errorf("%s has its numbers at %v", takes.Arguments[index].Name(), offsets)
		}
	}
}

func TestStrippedSPIRVHasNamesByNumber(t *testing.T) {
	takes := reflectGLSL(t, everyKind, nil, "-g0")
	if got := []string{takes.Arguments[1].Name(), takes.Arguments[7].Type.Fields[1].Name, takes.Arguments[9].Name()}; fmt.Sprint(got) != "[binding1 member1 constant1]" {
		t.Errorf("got %v", got)
	}
}
