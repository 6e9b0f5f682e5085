package file

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"vkperf/gpu"
	"vkperf/gpu/abi"
	"vkperf/kernels"
)

// A survey is what the sources say of a kernel file, found by binding each pass on each API.
type survey struct {
	uses     map[gpu.API][]use
	types    map[*given]*abi.Type // as the first kernel to take each value declares it
	declared []abi.Argument       // by any kernel, used or not
	// noCompiler says why Vulkan cannot run, in a file that has other APIs too.
	noCompiler error
}

// survey finds the mistakes that binding can. Only Vulkan's sources are tried with more than the params' first values.
func (k *kernel) survey() (survey, error) {
	s := survey{uses: map[gpu.API][]use{}, types: map[*given]*abi.Type{}}
	for _, api := range apis {
		var err error
		if api == gpu.Vulkan {
			err = k.surveyVulkan(&s)
		} else {
			err = k.surveyOne(&s, api, defaults(k.params))
		}
		switch {
		case lacksCompiler(err) && len(k.sources) > 1:
			s.noCompiler = err
		case err != nil:
			return s, err
		}
	}
	return s, nil
}

// surveyVulkan binds a few combinations that compile, and makes the first of them the first of all.
func (k *kernel) surveyVulkan(s *survey) error {
	var firstErr error
	bound, inFull := 0, len(k.inFull())
	for i, params := range k.spread {
		err := k.surveyOne(s, gpu.Vulkan, params)
		firstErr = cmp.Or(firstErr, err)
		switch _, refused := errors.AsType[gpu.CompileError](err); {
		case err != nil && !refused && i < inFull:
			return err
		case err != nil:
			continue
		case bound == 0:
			k.beginWith(params)
		}
		bound++
		if bound == kernels.FewCombinations {
			break
		}
	}
	if bound == 0 {
		return firstErr
	}
	return nil
}

func (k *kernel) surveyOne(s *survey, api gpu.API, params variables) error {
	for i := range k.sources[api] {
		b, err := k.bind(api, i, k.smallest().with(params), nil)
		if _, blind := errors.AsType[blindMistake](err); err != nil && !blind {
			return err
		}
		s.add(api, b)
	}
	return nil
}

func (s *survey) add(api gpu.API, b binding) {
	s.uses[api] = append(s.uses[api], b.uses...)
	for g, t := range b.types {
		s.types[g] = cmp.Or(s.types[g], t)
	}
	if b.takes != nil {
		s.declared = slices.Concat(s.declared, b.takes.Arguments, b.takes.Unused)
	}
}

// arguments lists those that take a buffer, on one API or, if that is empty, on all.
func (s survey) arguments(buffer int, only gpu.API) (list []abi.Argument) {
	for _, api := range apis {
		for _, u := range s.uses[api] {
			if u.buffer == buffer && (only == "" || api == only) {
				list = append(list, u.argument)
			}
		}
	}
	return list
}

// names lists all that the kernels' arguments and their blocks' members go by, or only the usual ones.
func (s survey) names(usual bool) (names []string) {
	for _, a := range s.declared {
		isBlock := a.Type != nil && a.Type.Class == abi.Struct && (a.Kind == abi.Uniform || a.Kind == abi.Value)
		if usual {
			names = append(names, a.Name())
		} else {
			names = append(names, a.Names...)
		}
		for i := 0; isBlock && i < len(a.Type.Fields); i++ {
			names = append(names, a.Type.Fields[i].Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// complete fills in what the file leaves to the shaders.
func (s survey) complete(b buffer, index int, byName bool) (buffer, error) {
	arguments := s.arguments(index, "")
	for _, a := range arguments {
		if b.image != nil {
			b.image.format = cmp.Or(b.image.format, gpu.Format(a.Format))
		}
		b.holds = cmp.Or(b.holds, a.Type)
	}
	if b.image != nil {
		return s.completeImage(b, index)
	}
	if byName {
		b.element = cmp.Or(b.element, elementIn(b.holds))
	}
	b.element = cmp.Or(b.element, u8)
	var array *abi.Type
	if b.holds != nil {
		array, _ = b.holds.Tail()
	}
	switch fixed := b.holds != nil && array == nil; {
	case b.count.term != nil && (array == nil || array.Stride == 0):
		return b, mistakeAt(b.count.line, "count is for an array whose elements have a size that the shader tells, and %s is none: give bytes", b.name)
	case b.count.term == nil && b.bytes.term == nil && b.fill.file.text == "" && !fixed:
		return b, mistakeAt(b.line, `%s needs a length: add a line such as count = "n", in elements, or bytes = "64 * n"`, b.name)
	}
	return b, nil
}

func (s survey) completeImage(b buffer, index int) (buffer, error) {
	if b.image.format == "" {
		return b, mistakeAt(b.line, "no shader says what format %s has: add a line such as format = %q", b.name, UsualFormat(b.holds))
	}
	b.element = channelOf(b.image.format.Texel())
	for _, api := range apis {
		arguments := s.arguments(index, api)
		for _, a := range arguments {
			if first := arguments[0]; a.Shape != first.Shape {
				return b, mistakeAt(b.line, "%s is bound both to %s (%s) and to %s (%s): give each its own", b.name, first.Name(), first.Declared, a.Name(), a.Declared)
			}
		}
	}
	return b, nil
}

// image describes a buffer as an API must make it, and is nil where it is plain memory there.
func (s survey) image(api gpu.API, b buffer, index int, size [3]uint32) (image *gpu.Image) {
	for _, a := range s.arguments(index, api) {
		if a.Kind.IsImage() {
			image = cmp.Or(image, &gpu.Image{Shape: a.Shape, Size: size, Format: b.image.format})
			image.Storage, image.Sampled = image.Storage || a.Kind == abi.StorageImage, image.Sampled || a.Kind != abi.StorageImage
		}
	}
	return image
}

// checkAllUsed refuses what no kernel takes: it is misspelt, or would be paid for and never used.
func (k *kernel) checkAllUsed() error {
	if top := k.passes[0].topValues; len(k.sources) == 0 && top != nil {
		return mistakeAt(top[0].line, "[values] is for shaders, and this file has none: put %s in values under [cpu]", top[0].key)
	}
	if len(k.sources) == 0 {
		return nil
	}
	known, usual := k.found.names(false), strings.Join(k.found.names(true), ", ")
	named := map[int]bool{}
	for _, p := range k.passes {
		for _, g := range slices.Concat(p.topValues, p.ownValues) {
			switch _, taken := k.found.types[g]; {
			case taken:
			case slices.Contains(topKeys, g.key) && !slices.Contains(known, g.key):
				return mistakeAt(g.line, "%s is a key of the file: move it above the first [table]", g.key)
			case !slices.Contains(known, g.key):
				return mistakeAt(g.line, "no kernel takes a value called %s, only %s: correct it, or if it is for the C functions, put it in values under [cpu]", g.key, usual)
			}
			for _, leaf := range g.leaves() {
				named[leaf.buffer] = true
			}
		}
	}
	for i, b := range k.buffers {
		switch {
		case len(k.found.arguments(i, "")) > 0:
		case k.byName && !named[i] && !slices.Contains(known, b.name):
			return mistakeAt(b.line, "no kernel takes %s, only %s: correct its name, or bind it under [values], as argument = %[1]q", b.name, usual)
		case !k.byName && k.pastLastBinding(i):
			return mistakeAt(b.line, "no shader has a binding for the buffer %s: remove it, or leave it out of buffers = [...] in a [[pass]]", b.name)
		}
	}
	return k.checkParams()
}

// pastLastBinding reports whether passes hand a buffer only to bindings beyond
// the shaders' last. A gap before that is a binding that an optimiser took out.
func (k *kernel) pastLastBinding(index int) (past bool) {
	for _, p := range k.passes {
		if place := slices.Index(p.buffers, index); place >= 0 && k.sources[gpu.Vulkan] != nil {
			if slices.ContainsFunc(k.found.declared, func(a abi.Argument) bool { return a.Kind.TakesBuffer() && int(a.Binding) >= place }) {
				return false
			}
			past = true
		}
	}
	return past
}

// checkParams refuses a param that changes nothing, whose best value would be noise.
func (k *kernel) checkParams() error {
	for _, p := range k.params {
		specialised := p.specialised && k.sources[gpu.Vulkan] != nil
		switch {
		case specialised && !slices.ContainsFunc(k.found.declared, func(a abi.Argument) bool { return a.Kind == abi.Constant && a.Binding == p.constantID }):
			return mistakeAt(p.line, "no shader has constant_id %d, so %s would change nothing: use the number in the shader's layout()", p.constantID, p.text)
		case !specialised && !uses(k.expressions, p.text) && !k.isMacro(p.text):
			return mistakeAt(p.line, "no source and no expression uses %s: remove it, or for prebuilt SPIR-V write %[1]s = { values = [...], constant_id = N }", p.text)
		}
	}
	return nil
}
