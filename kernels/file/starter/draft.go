package starter

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"vkperf/gpu"
	"vkperf/gpu/abi"
	"vkperf/kernels/file"
)

// A draft is a kernel file in the making.
type draft struct {
	api       gpu.API
	takes     *abi.Interface
	inFrames  bool
	workgroup [3]uint32
	names     map[string]int // how many arguments and members go by each

	values  []draftValue
	buffers []draftBuffer
}

type draftValue struct {
	key, text, note string
	t               *abi.Type // nil for what the C functions do not get
}

type draftBuffer struct {
	name, role string
	scalar     *abi.Type
	about      string    // its elements, for the stub
	record     *abi.Type // the struct that the stub points at, if any
	lines      string    // of its table
}

func newDraft(api gpu.API, takes *abi.Interface) *draft {
	d := &draft{api: api, takes: takes, names: map[string]int{}}
	sides := map[string]bool{}
	for _, a := range takes.Arguments {
		names := slices.Clone(a.Names)
		if d.isBlock(a) {
			for _, field := range usedFields(a) {
				names = append(names, field.Name)
			}
		}
		for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
			d.names[name]++
			sides[sizeNamed(name)] = true
		}
		d.inFrames = d.inFrames || a.Shape.Axes() > 1
	}
	d.inFrames = d.inFrames || sides["w"] && sides["h"] || takes.Group[1] > 1
	d.workgroup = d.guessWorkgroup()
	for _, a := range takes.Arguments {
		d.argument(a)
	}
	return d
}

// isBlock reports whether an argument's members are given by their own names.
func (d *draft) isBlock(a abi.Argument) bool {
	return a.Kind == abi.Uniform && a.Count == 0 || a.Kind == abi.Value && d.api == gpu.Vulkan
}

// isFewValues reports whether a storage buffer is only read, and is as small as a kernel's settings. Random bytes would not do for those.
func isFewValues(a abi.Argument) bool {
	const most = 64
	if a.Kind != abi.Storage || a.Writes || a.Count != 0 || a.Type == nil {
		return false
	}
	tail, _ := a.Type.Tail()
	return tail == nil && a.Type.Bytes <= most
}

// onlyMember opens a block that has one, and no name for it.
func onlyMember(t *abi.Type) *abi.Type {
	if len(t.Fields) == 1 && t.Fields[0].Name == "member0" {
		return t.Fields[0].Type
	}
	return t
}

func usedFields(a abi.Argument) []abi.Field {
	return slices.DeleteFunc(slices.Clone(a.Type.Fields), func(f abi.Field) bool { return slices.Contains(a.UnusedMembers, f.Name) })
}

// uniqueName is the first of an argument's names that nothing else has.
func (d *draft) uniqueName(a abi.Argument) string {
	return a.Names[max(0, slices.IndexFunc(a.Names, func(name string) bool { return d.names[name] == 1 }))]
}

func (d *draft) argument(a abi.Argument) {
	name := d.uniqueName(a)
	switch {
	case a.Kind == abi.Constant && slices.Contains(d.takes.GroupIDs[:], int64(a.Binding)):
	case a.Kind == abi.Constant:
		if text := literal(a.Type, a.Default); text != "" {
			d.values = append(d.values, draftValue{key(name), text, a.Type.String() + ", the shader's default", a.Type})
		}
	case d.isBlock(a):
		fields := usedFields(a)
		prefix := ""
		if slices.ContainsFunc(fields, func(f abi.Field) bool { return d.names[f.Name] > 1 || a.Is(f.Name) && len(a.Type.Fields) > 1 }) {
			prefix = key(name) + "."
		}
		for _, field := range fields {
			d.addValue(prefix+key(field.Name), field.Name, field.Type)
		}
	case isFewValues(a):
		d.addValue(key(name), name, onlyMember(a.Type))
	case a.Kind == abi.Value || a.Kind == abi.Symbol:
		d.addValue(key(name), name, a.Type)
	case a.Kind == abi.Sampler:
		d.values = append(d.values, draftValue{key: key(name), text: d.guessSampler(name, nil), note: "guess"})
	case a.Kind == abi.Shared:
		length := fmt.Sprintf("{ count = %d }", d.workgroup[0]*d.workgroup[1]*d.workgroup[2])
		if a.Type.Stride == 0 {
			length = "{ bytes = 1024 }"
		}
		d.values = append(d.values, draftValue{key: key(name), text: length, note: "guess; " + a.Declared})
	default:
		d.resources(name, a)
	}
}

func (d *draft) addValue(path, name string, t *abi.Type) {
	v := draftValue{path, d.guessValue(name, t), "guess; " + t.String(), t}
	if t.Class == abi.Pointer {
		v.note, v.t = "the buffer's address", nil
	}
	d.values = append(d.values, v)
}

// mostOfAnArray is how many elements of an array of resources get one of their own.
const mostOfAnArray = 16

func (d *draft) resources(name string, a abi.Argument) {
	if a.Count == 0 {
		if added := d.addBuffer(name, a); added != a.Name() {
			d.values = append(d.values, draftValue{key: key(name), text: quote(added), note: a.Declared})
		}
		return
	}
	var names []string
	for i := range max(a.Count, 1) {
		if i < mostOfAnArray {
			names = append(names, quote(d.addBuffer(fmt.Sprint(name, i), a)))
		} else {
			names = append(names, names[0])
		}
	}
	note := "an array"
	if a.Count < 0 {
		note = "guess: an array of any length"
	}
	d.values = append(d.values, draftValue{key: key(name), text: "[" + strings.Join(names, ", ") + "]", note: note})
}

// addBuffer returns the name that the buffer got.
func (d *draft) addBuffer(name string, a abi.Argument) string {
	name = file.CName(name[:min(len(name), 60)])
	for slices.ContainsFunc(d.buffers, func(b draftBuffer) bool { return b.name == name }) {
		name += "_"
	}
	b := draftBuffer{name: name}
	var t text
	table, isImage := "buffer", a.Kind.IsImage() || a.Kind.IsTexels()
	if isImage {
		table = "image"
	}
	t.line("")
	t.noted("[["+table+"]]", a.Declared)
	t.line("name = %s", quote(name))
	role, note := guessRole(a)
	b.role = role
	t.noted("role = "+quote(role), note)
	if isImage {
		b.scalar, b.about = d.describeImage(&t, a)
	} else {
		b.scalar, b.about = d.describeBuffer(&t, a, role)
		b.record = recordOf(a.Type)
	}
	b.lines = t.String()
	d.buffers = append(d.buffers, b)
	return name
}

func (d *draft) describeImage(t *text, a abi.Argument) (scalar *abi.Type, about string) {
	format := gpu.Format(a.Format)
	if format == "" {
		format = file.UsualFormat(a.Type)
		if d.api == gpu.OpenCL && format == "rgba8" {
			format = "rgba32f"
		}
		t.noted("format = "+quote(string(format)), "guess")
	}
	if a.FormatAssumed {
		if format == "rgba32f" {
			format = file.UsualFormat(a.Type)
		}
		t.noted("format = "+quote(string(format)), "guess")
	}
	length := `"n"`
	if d.inFrames && !a.Kind.IsTexels() {
		length = `"w"`
	}
	size := map[abi.Shape]string{
		abi.Image2D: `["w", "h"]`, abi.Image3D: `["w", "h", 1]`, abi.Image1DArray: `["w", 1]`, abi.Image2DArray: `["w", "h", 1]`, abi.ImageCube: "[64, 64, 6]",
	}[a.Shape]
	if a.Shape == abi.Image3D && !a.Writes {
		size = "[16, 16, 16]"
	}
	t.noted("size = "+cmp.Or(size, length), "guess")
	if a.Kind == abi.CombinedImage {
		t.noted("sampler = "+d.guessSampler(a.Name(), a.Type), "guess")
	}
	return file.ChannelType(format), string(format) + " texels, row after row"
}

func (d *draft) describeBuffer(t *text, a abi.Argument, role string) (scalar *abi.Type, about string) {
	holds := cmp.Or(a.Type, abi.ArrayOf(&abi.Type{Class: abi.Opaque}, 0))
	scalar, sure := mainScalar(holds)
	about = holds.String()
	switch array, _ := holds.Tail(); {
	case array == nil:
	case array.Stride == 0:
		t.noted(`bytes = "16 * n"`, "guess")
	default:
		about = fmt.Sprintf("elements of %s, %d bytes apart", array.Elem, array.Stride)
		count := `"n"`
		if array.Stride > 1024 { // too large to be a unit's
			count = "16"
		}
		t.noted("count = "+count, "guess; "+about)
	}
	if !sure {
		t.noted("type = "+quote(scalar.String()), "guess")
	}
	if role != "out" && scalar.Bytes >= 4 && scalar.Class <= abi.Signed {
		t.noted(`fill = { min = 0, max = "n - 1" }`, "guess: safe as indices")
	}
	return scalar, about
}

func (d *draft) kernelFile() string {
	var t text
	if d.workgroup != d.takes.Group || d.takes.GroupIDs != [3]int64{-1, -1, -1} {
		axes := fmt.Sprintf("[%d, %d, %d]", d.workgroup[0], d.workgroup[1], d.workgroup[2])
		t.noted("workgroup = "+strings.NewReplacer(", 1, 1]", "]", ", 1]", "]").Replace(axes), "guess")
	}
	if d.inFrames {
		t.noted(`invocations = ["w", "h"]`, "guess: one for each pixel of a frame")
	} else {
		t.noted(`invocations = "n"`, "guess: one for each of a batch's n units")
	}
	if d.values != nil {
		t.line("\n[values]")
	}
	for _, v := range d.values {
		t.noted(v.key+" = "+v.text, v.note)
	}
	for _, b := range d.buffers {
		t.WriteString(b.lines)
	}
	t.line("\n# For a verified verdict, finish %s and take the # from these lines.", stubName)
	t.line("# [cpu]\n# sources = [%q]\n# reference = \"reference\"", stubName)
	return t.String()
}
