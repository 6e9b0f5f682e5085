package file

import (
	"cmp"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"vkperf/kernels"
	"vkperf/kernels/file/source"
)

const (
	usualPipelineName = "pipeline.toml"
	pipelineFormat    = 1
	maxStages         = 64
)

// A pipelineSpec is what a pipeline file says. docs/pipelines.md is the contract with users.
type pipelineSpec struct {
	name            string
	stages          []stageSpec
	inputs, outputs ends
}

type stageSpec struct {
	line   int
	name   string // empty for that of its kernel
	file   word
	on     kernels.Place // empty for either side
	from   []entry       // the source of each buffer that is named
	size   []expression  // n, or w and h; empty where it follows the pipeline's
	params []entry
}

// An entry is a line of a table whose keys are the user's.
type entry struct {
	key string
	word
}

// ends says where the inputs start, or where the outputs must end up.
type ends struct {
	usual kernels.Place
	named []entry // by buffer, or by stage.buffer
}

// pipelineAt returns the document of a pipeline file, or nil for any other file. It leaves errors to the reading of a kernel file.
func pipelineAt(path, buildDir string) (source.Folder, *value) {
	folder, text, _ := readOnce(path, buildDir)
	root, err := parseDocument(text)
	if err != nil || cmp.Or(root.get("stage"), root.get("stages")) == nil && filepath.Base(path) != usualPipelineName || text == nil {
		return folder, nil
	}
	return folder, root
}

func parsePipeline(root *value) (pipelineSpec, error) {
	r := &reader{variables: []string{sizeVariable, widthVariable, heightVariable}}
	if version := r.whole(root.get("format"), 1, math.MaxInt64); version > pipelineFormat {
		r.fail(root.get("format"), "this pipeline file has format %d, and this vkperf reads up to %d: use a newer vkperf", version, pipelineFormat)
	}
	r.table(root, "format", "name", "inputs", "outputs", "stage")
	s := pipelineSpec{
		name:    r.plainName(root.get("name")),
		inputs:  r.ends(root.get("inputs"), kernels.OnCPU, kernels.OnGPU, kernels.OnBoth),
		outputs: r.ends(root.get("outputs"), kernels.OnCPU, kernels.OnGPU),
	}
	switch list := root.get("stage").list(); {
	case len(list) == 0:
		r.fail(root, `there is no stage: add a [[stage]] with a line such as kernel = "convert.toml" for each`)
	case len(list) > maxStages:
		r.fail(list[maxStages], "a pipeline has at most %d stages", maxStages)
	default:
		for _, v := range list {
			s.stages = append(s.stages, r.stage(v))
		}
	}
	return s, r.err
}

func (r *reader) stage(v *value) stageSpec {
	keys := []string{"kernel", "name", "from", "on", "size", "params"}
	for _, item := range v.items {
		switch {
		case item.key == "inputs" || item.key == "outputs":
			r.fail(item, "%s is for the whole pipeline: move it above the first [[stage]]", item.key)
		case v.kind == unstable.Table && !slices.Contains(keys, item.key):
			r.fail(item, "unknown key %q: a stage takes %s", item.key, strings.Join(keys, ", "))
		}
	}
	r.table(v, keys...)
	s := stageSpec{
		line: v.line, name: r.plainName(v.get("name")), file: r.word(r.need(v, "kernel", `"convert.toml"`)),
		on: kernels.Place(r.choice(v.get("on"), string(kernels.OnCPU), string(kernels.OnGPU))), size: r.expressions(v.get("size"), 2),
	}
	if from := v.get("from"); r.is(from, `a table, such as { source = "convert.result" }`, unstable.Table) {
		for _, item := range from.items {
			s.from = append(s.from, entry{item.key, r.word(item)})
		}
	}
	if params := v.get("params"); r.is(params, "a table, such as { WG = 128 }", unstable.Table) {
		for _, item := range params.items {
			s.params = append(s.params, entry{item.key, word{r.macroText(item), item.line}})
		}
	}
	return s
}

// plainName reads the name of a pipeline or of a stage. Dots and spaces part such names from others.
func (r *reader) plainName(v *value) string {
	name := r.name(v)
	if strings.ContainsAny(name, ". ") {
		r.fail(v, "name %q has a dot or a space: use - in its place", name)
	}
	return name
}

func (r *reader) ends(v *value, places ...kernels.Place) ends {
	var choices []string
	for _, place := range places {
		choices = append(choices, string(place))
	}
	if v == nil || v.kind != unstable.Table {
		return ends{usual: cmp.Or(kernels.Place(r.choice(v, choices[:2]...)), kernels.OnCPU)}
	}
	e := ends{usual: kernels.OnCPU}
	for _, item := range v.items {
		prefix, leaves := "", []*value{item}
		if item.kind == unstable.Table { // TOML reads stage.buffer as a table
			prefix, leaves = item.key+".", item.items
		}
		for _, leaf := range leaves {
			e.named = append(e.named, entry{prefix + leaf.key, word{r.choice(leaf, choices...), leaf.line}})
		}
	}
	return e
}
