package file

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"vkperf/gpu"
	"vkperf/kernels"
)

// loadStages loads a pipeline file beside some kernel files, none of which needs a compiler.
func loadStages(t *testing.T, text string) (*kernels.Workload, error) {
	t.Helper()
	dir := t.TempDir()
	const buffers = "opencl = 'k.cl'\nentry = '%s'\nworkgroup = 1\ngrid = '%s'\nbuffer = [%s]\n"
	twoBuffers := func(in, out, kind, inBytes, outBytes string) string {
		grid := "n"
		if strings.Contains(inBytes, "w") {
			grid = "w"
		}
		return fmt.Sprintf(buffers, "two", grid, fmt.Sprintf("{ name = '%s', role = 'in', type = '%s', bytes = '%s' }, { name = '%s', role = 'out', type = '%[2]s', bytes = '%[5]s' }",
			in, kind, inBytes, out, outBytes))
	}
	for name, content := range map[string]string{
		"pipeline.toml": text,
		"k.cl":          "kernel void two(global uint *a, global uint *b) {}\nkernel void one(global uint *a) {}\n",
		"ab.toml":       twoBuffers("a", "b", "u32", "4 * n", "4 * n"),
		"bc.toml":       twoBuffers("b", "c", "u32", "4 * n", "4 * n"),
		"ca.toml":       twoBuffers("c", "a", "u32", "4 * n", "4 * n"),
		"xy.toml":       twoBuffers("x", "y", "u32", "4 * n", "4 * n"),
		"wide.toml":     twoBuffers("b", "c", "u32", "8 * n", "4 * n"),
		"float.toml":    twoBuffers("b", "c", "f32", "4 * n", "4 * n"),
		"shrink.toml":   twoBuffers("big", "b", "u32", "4 * w * h", "w * h"),
		"frame.toml":    twoBuffers("b", "c", "u32", "4 * w * h", "4 * w * h"),
		"inplace.toml":  fmt.Sprintf(buffers, "one", "n", "{ name = 'b', role = 'inplace', type = 'u32', bytes = '4 * n' }"),
		"broken.toml":   "opencl = 'k.cl'\ngird = 1\n",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return Load(dir, t.TempDir())
}

// stagesOf gives each stage two lines, and one more for each line after a semicolon.
func stagesOf(stages ...string) (text string) {
	for _, s := range stages {
		name, more, _ := strings.Cut(s, ";")
		text += fmt.Sprintf("[[stage]]\nkernel = '%s.toml'\n", name)
		if more != "" {
			text += strings.ReplaceAll(more, ";", "\n") + "\n"
		}
	}
	return text
}

func TestPipelineMistakesHaveTheirLines(t *testing.T) {
	for _, c := range []struct{ text, want string }{
		{stagesOf("ab", "bc", "ca"), ":1: the stages form a loop: ab.a needs ca.a, and ca.c needs bc.c, and bc.b needs ab.b"},
		{stagesOf("ab;from = { a = 'ab' }"), ":3: the stages form a loop: ab.a needs ab.b"},
		{stagesOf("ab", "wide"), ":3: at n = 16777216, ab.b has 67108864 bytes, and wide.b has 134217728 bytes"},
		{stagesOf("shrink", "frame"), ":3: at 1920x1080, shrink.b has 2073600 bytes, and frame.b has 8294400 bytes"},
		{stagesOf("ab", "float"), ":3: ab.b is a buffer of u32, and float.b is a buffer of f32"},
		{stagesOf("ab", "xy"), ":3: nothing joins xy to ab: say where its inputs (xy.x) come from"},
		{stagesOf("ab", "bc", "xy", "xy;name = 'z';from = { x = 'xy' }"), ":5: nothing joins xy to ab"},
		{stagesOf("ab", "xy;from = { z = 'ab' }"), ":5: xy has no input called z, only xy.x"},
		{stagesOf("ab", "xy;from = { x = 'ba' }"), ":5: no stage is called ba: choose from ab.b, xy.y"},
		{stagesOf("ab", "xy;from = { x = 'ab.c' }"), `:5: "ab.c" is not one output of ab, which has ab.b`},
		{stagesOf("ab", "inplace", "bc;from = { b = 'ab' }"), ":7: bc.b reads ab.b, which inplace.b has overwritten by then"},
		{stagesOf("ab", "ab"), ":3: the name ab is taken"},
		{stagesOf("ab;on = 'cpu'"), ":1: ab cannot run on the CPU"},
		{stagesOf("ab;params = { WG = 1 }"), ":3: ab.toml has no param called WG"},
		{stagesOf("ab;size = ['w', 'h']"), ":3: size"},
		{stagesOf("ab;outputs = 'gpu'"), ":3: outputs is for the whole pipeline"},
		{stagesOf("ab;file = 'x'"), `:3: unknown key "file"`},
		{stagesOf("ab", "broken"), `:4: broken.toml:2: unknown key "gird"`},
		{stagesOf("ab", "missing"), ":4: "},
		{stagesOf("pipeline"), ":2: pipeline.toml is a pipeline"},
		{"inputs = { b = 'gpu' }\n" + stagesOf("ab", "bc"), ":1: the pipeline has no input called b, only ab.a"},
		{"inputs = { b = 'both' }\n" + stagesOf("inplace"), ":1: inplace.b is overwritten, so it is no constant"},
		{"outputs = 'screen'\n" + stagesOf("ab"), `:1: outputs is "screen": choose from cpu, gpu`},
		{"name = 'empty'\n", ":1: there is no stage"},
		{"stage = 3\n", ":1: stage must be"},
		{strings.Repeat(stagesOf("ab"), 65), ":129: a pipeline has at most 64 stages"},
	} {
		if _, err := loadStages(t, c.text); err == nil || !strings.Contains(err.Error(), "pipeline.toml"+c.want) {
			t.Errorf("%.200s\ngave %v\nwant %s", c.text, err, c.want)
		}
	}
}

func TestStagesRunAfterWhatTheyReadAtSizesOfTheirOwn(t *testing.T) {
	w, err := loadStages(t, stagesOf("frame;size = ['w / 2', 'h / 2']", "shrink"))
	if err != nil {
		t.Fatal(err)
	}
	var flows []string
	for _, f := range w.Pipeline.Flows {
		flows = append(flows, fmt.Sprint(f.Name, " ", f.Start, f.To, f.End))
	}
	equal(t, "the flows", strings.Join(flows, ", "), "shrink.big cpu[{0 0}], shrink.b [{1 0}], frame.c []cpu")
	batch, err := w.Pipeline.Stages[1].Workload.Batch(kernels.Request{Size: 1280 * 720, Device: &gpu.Info{API: gpu.OpenCL}})
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "the second stage's bytes", batch.Buffers[1].Bytes, 4*640*360)
}
