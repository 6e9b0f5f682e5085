// Package cdecl reads the arguments of kernels from OpenCL C, CUDA C++ and HIP
// source. Drivers tell too little for that: CUDA gives no names, neither gives a
// struct's members, and the process that reads a kernel file loads no driver.
//
// It reads declarations only, and judges nothing. A type that it cannot lay out
// is Opaque, and the back ends hold each argument's size against the driver's.
package cdecl

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"vkperf/gpu"
	"vkperf/gpu/abi"
)

// A File is the declarations of one source.
type File struct {
	scope
	kernels []function
	bodies  map[string]tokens // of all functions, by their plain names
	globals []abi.Argument    // CUDA's __constant__ and extern __shared__ variables
}

type function struct {
	name                             string // with its namespaces
	template, head, parameters, body tokens
}

// Parse reads source text whose includes are in place. options are the compiler's, for their macros.
func Parse(api gpu.API, code string, options []string) *File {
	f := &File{scope: newScope(api), bodies: map[string]tokens{}}
	f.declarations(tokenize(preprocess(api, code, options)), "")
	return f
}

func (f *File) declarations(list tokens, namespace string) {
	for _, s := range list.statements() {
		last := s.at(len(s) - 1)
		switch at := s.index("namespace"); {
		case last.text == "{" && at >= 0 && at < len(s)-2:
			f.declarations(last.inner, namespace+s[at+1:len(s)-1].String()+"::")
		case last.text == "{" && (at >= 0 || s.at(len(s)-2).text == `"C"`):
			f.declarations(last.inner, namespace)
		case s.isFunction():
			f.function(s, namespace)
		case s.at(0).text == "using" && s.at(2).text == "=":
			f.types[s[1].text] = f.variables(s[3:])[0].t
		case s.at(0).text != "template":
			f.global(s, namespace)
		}
	}
}

func (f *File) function(s tokens, namespace string) {
	var fn function
	if s[0].text == "template" {
		fn.template, s = s[1:].angles()
	}
	call, last := s.index("("), s.at(len(s)-1)
	if call < 1 || last.text != "{" {
		return
	}
	name := s[call-1].text
	fn.name, fn.head, fn.parameters, fn.body = namespace+name, s, s[call].inner, last.inner
	f.bodies[name] = slices.Concat(f.bodies[name], fn.body)
	if s[:call].has("__global__") || f.api == gpu.OpenCL && s[:call].has("kernel", "__kernel") {
		f.kernels = append(f.kernels, fn)
	}
}

func (f *File) global(s tokens, namespace string) {
	for _, v := range f.variables(s) {
		switch {
		case v.name == "":
		case v.is("typedef"):
			if v.t.Name == "" {
				named := *v.t
				named.Name, v.t = v.name, &named
			}
			f.types[v.name] = v.t
		case v.value != nil:
			if n, ok := f.number(v.value); ok {
				f.numbers[v.name] = n
			}
		case f.api == gpu.OpenCL:
		case v.is("constant"):
			f.globals = append(f.globals, abi.Argument{Names: []string{namespace + v.name, v.name}, Declared: "__constant__ " + v.t.String(), Kind: abi.Symbol, Type: v.t, Reads: true})
		case v.is("shared") && v.is("extern"):
			f.globals = append(f.globals, dynamicShared(v))
		}
	}
}

func dynamicShared(v variable) abi.Argument {
	return abi.Argument{Names: []string{v.name}, Declared: "extern __shared__ " + v.t.String(), Kind: abi.Shared, Type: v.t}
}

// Kernels lists the kernels' names. A template's ends with its parameters in angle brackets.
func (f *File) Kernels() (names []string) {
	for _, k := range f.kernels {
		if k.template != nil {
			k.name += "<" + k.template.String() + ">"
		}
		names = append(names, k.name)
	}
	return names
}

// Interface returns what a kernel takes. entry may have template arguments: scale<float, 4>.
func (f *File) Interface(entry string) (*abi.Interface, error) {
	name, _, _ := strings.Cut(entry, "<")
	index := slices.IndexFunc(f.kernels, func(k function) bool { return k.name == strings.TrimSpace(name) })
	if index < 0 {
		return nil, fmt.Errorf("has no kernel %s", name)
	}
	k := f.kernels[index]
	arguments, _ := tokenize(entry[len(name):]).angles()
	s, err := f.instantiate(k, arguments.split())
	if err != nil {
		return nil, err
	}
	takes := &abi.Interface{Entry: entry, GroupIDs: [3]int64{-1, -1, -1}}
	for i, parameter := range k.parameters.foldAttributes().split() {
		if parameter.String() != "void" {
			takes.Arguments = append(takes.Arguments, s.argument(parameter, i, k.body))
		}
	}
	sizes, _ := k.head.attribute("reqd_work_group_size")
	for axis, size := range sizes[:min(len(sizes), 3)] {
		n, _ := s.number(size)
		takes.Group[axis] = uint32(n)
	}
	if slices.Contains(takes.Group[:], 0) {
		takes.Group = [3]uint32{}
	}
	f.addGlobals(takes, s, k)
	return takes, nil
}

// instantiate returns the scope in which a template's parameters have their arguments.
func (f *File) instantiate(k function, arguments []tokens) (scope, error) {
	s := scope{f.api, maps.Clone(f.types), maps.Clone(f.numbers)}
	for i, parameter := range k.template.split() {
		declared, argument := parameter.cut()
		if i < len(arguments) {
			argument = arguments[i]
		}
		name := declared.at(len(declared) - 1).text
		switch {
		case argument == nil:
			return s, fmt.Errorf("has the template %s<%s>, whose arguments must be given", k.name, k.template)
		case declared.has("typename", "class"):
			s.types[name] = s.variables(argument)[0].t
		default:
			s.numbers[name], _ = s.number(argument)
		}
	}
	return s, nil
}

var imageShapes = map[string]abi.Shape{
	"image1d_t": abi.Image1D, "image2d_t": abi.Image2D, "image3d_t": abi.Image3D, "image1d_array_t": abi.Image1DArray, "image2d_array_t": abi.Image2DArray,
}

func (s scope) argument(parameter tokens, index int, body tokens) abi.Argument {
	v := s.variables(parameter)[0]
	declared, _ := parameter.cut()
	a := abi.Argument{Names: []string{fmt.Sprint("argument", index)}, Kind: abi.Value, Type: v.t, Reads: true}
	a.Declared = slices.DeleteFunc(slices.Clone(declared), func(t token) bool { return t.text == v.name || t.text == attribute }).String()
	if v.name != "" {
		a.Names = []string{v.name}
	}
	switch name := v.t.Name; {
	case v.t.Class == abi.Pointer, declared.has("["):
		a.Kind, a.Type, a.Writes = abi.Storage, abi.ArrayOf(v.t.Elem, 0), !v.is("const") && !v.is("constant")
		if v.is("local") {
			a.Kind = abi.Shared
		}
	case v.t.Class != abi.Opaque:
	case name == "sampler_t":
		a.Kind, a.Type = abi.Sampler, nil
	case imageShapes[name] != "" || name == "image1d_buffer_t":
		a.Shape, a.Type = imageShapes[name], channelType(body, v.name)
		a.Reads, a.Writes = !v.is("write_only"), v.is("write_only") || v.is("read_write")
		a.Kind = map[[2]bool]abi.Kind{
			{false, false}: abi.SampledImage, {false, true}: abi.StorageImage, {true, false}: abi.UniformTexels, {true, true}: abi.StorageTexels,
		}[[2]bool{a.Shape == "", a.Writes}]
	case strings.HasSuffix(name, "Object_t") || name == "CUtexObject" || name == "CUsurfObject" || name == "queue_t" || name == "pipe" || strings.HasPrefix(name, "image2d_"):
		a.Kind, a.Type = abi.Unknown, nil
	}
	return a
}

// channelType tells an image's type of channel from the calls that take it. It is nil if none does.
func channelType(body tokens, image string) (t *abi.Type) {
	body.walk(func(list tokens) {
		for i, call := range list {
			_, suffix, _ := strings.Cut(call.text, "_image")
			class, known := map[string]abi.Class{"f": abi.Float, "h": abi.Float, "ui": abi.Unsigned, "i": abi.Signed}[suffix]
			if known && list.at(i+1).inner.at(0).text == image {
				t = abi.Scalar(class, 4)
			}
		}
	})
	return t
}

// addGlobals adds the __constant__ variables and the dynamic shared memory that a kernel can reach.
func (f *File) addGlobals(takes *abi.Interface, s scope, k function) {
	reached, globals := map[string]bool{}, slices.Clone(f.globals)
	for pending := []tokens{k.body}; len(pending) > 0 && f.api != gpu.OpenCL; pending = pending[1:] {
		pending[0].walk(func(list tokens) {
			for i, t := range list {
				if !reached[t.text] && f.bodies[t.text] != nil {
					pending = append(pending, f.bodies[t.text])
				}
				reached[t.text] = true
				if t.text != "extern" {
					continue
				}
				if declaration := list[i:].statements(); len(declaration) > 0 && declaration[0].has("__shared__") {
					globals = append(globals, dynamicShared(s.variables(declaration[0])[0]))
				}
			}
		})
	}
	for _, a := range globals {
		shared := slices.IndexFunc(takes.Arguments, func(b abi.Argument) bool { return b.Kind == abi.Shared })
		switch {
		case !reached[a.Names[len(a.Names)-1]]:
			takes.Unused = append(takes.Unused, a)
		case a.Kind == abi.Shared && shared >= 0: // all such arrays are the same memory
			takes.Arguments[shared].Names = append(takes.Arguments[shared].Names, a.Name())
		default:
			takes.Arguments = append(takes.Arguments, a)
		}
	}
}
