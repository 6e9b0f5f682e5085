package cdecl

import (
	"regexp"
	"slices"
	"strings"

	"modernc.org/cc/v4"

	"vkperf/gpu"
)

// predefined has the macros by which sources usually choose their declarations.
var predefined = map[gpu.API]string{
	gpu.OpenCL: "__OPENCL_VERSION__=120 __OPENCL_C_VERSION__=120 CL_VERSION_1_0=100 CL_VERSION_1_1=110 CL_VERSION_1_2=120 CL_VERSION_2_0=200 " +
		"__ENDIAN_LITTLE__=1 __IMAGE_SUPPORT__=1 cl_khr_fp64=1 cl_khr_3d_image_writes=1 cl_khr_byte_addressable_store=1 " +
		"cl_khr_global_int32_base_atomics=1 cl_khr_global_int32_extended_atomics=1 cl_khr_local_int32_base_atomics=1 cl_khr_local_int32_extended_atomics=1",
	gpu.CUDA: "__cplusplus=201703L __CUDACC__=1 __CUDACC_RTC__=1 __CUDA_ARCH__=800",
	gpu.HIP:  "__cplusplus=201703L __HIPCC__=1 __HIPCC_RTC__=1 __HIP_DEVICE_COMPILE__=1",
}

// preprocess expands macros. What is wrong with the source is for the driver's
// compiler to say, so errors here only leave text out.
func preprocess(api gpu.API, code string, options []string) string {
	defer func() { _ = recover() }() // the library panics on some malformed directives
	macros := strings.Fields(predefined[api])
	for i, option := range options {
		if macro, ok := strings.CutPrefix(option, "-D"); ok && macro != "" {
			macros = append(macros, macro)
		} else if i > 0 && options[i-1] == "-D" {
			macros = append(macros, option)
		}
	}
	var text, expanded strings.Builder
	for _, macro := range macros {
		name, value, hasValue := strings.Cut(macro, "=")
		if !hasValue {
			value = "1"
		}
		text.WriteString("#define " + name + " " + value + "\n")
	}
	// The includes that are left are the compiler's own headers.
	text.WriteString(regexp.MustCompile(`(?m)^[ \t]*#[ \t]*(include|line)\b.*$`).ReplaceAllString(strings.ReplaceAll(code, "\r", ""), "") + "\n")
	target, _ := cc.NewABI("linux", "amd64") // a pair that it knows
	_ = cc.Preprocess(&cc.Config{ABI: target}, []cc.Source{{Name: "source", Value: text.String()}}, &expanded)
	return expanded.String()
}

// Expand returns what the macros make of text, on a line that follows code.
// It is empty where that line is switched off. open counts the #if lines that code leaves open.
func Expand(api gpu.API, code string, options []string, open int, text string) string {
	const mark = "vkperf_expands"
	_, expanded, _ := strings.Cut(preprocess(api, code+"\n"+mark+" "+text+strings.Repeat("\n#endif", open), options), mark)
	return strings.TrimSpace(expanded)
}

// A token is a word, a literal, a sign, or all that a pair of brackets holds.
type token struct {
	text  string // for brackets, the opening one
	inner tokens
}

type tokens []token

func tokenize(text string) tokens {
	pattern := regexp.MustCompile(`(?m)^[ \t]*#.*$|"(?:\\.|[^"\\\n])*"|\d[\w.']*|'(?:\\.|[^'\\\n])*'|\w+|::|\S`)
	open := []tokens{nil}
	for _, word := range pattern.FindAllString(text, -1) {
		last := len(open) - 1
		switch word {
		case "(", "[", "{":
			open[last] = append(open[last], token{text: word})
			open = append(open, nil)
		case ")", "]", "}":
			if last > 0 {
				outer := open[last-1]
				outer[len(outer)-1].inner, open = open[last], open[:last]
			}
		default:
			if !strings.HasPrefix(strings.TrimSpace(word), "#") {
				open[last] = append(open[last], token{text: word})
			}
		}
	}
	return open[0]
}

func (t token) isName() bool {
	return t.text != "" && (t.text[0] == '_' || t.text[0]|0x20 >= 'a' && t.text[0]|0x20 <= 'z')
}

// at returns an empty token for an index that is out of range.
func (list tokens) at(index int) token {
	if index < 0 || index >= len(list) {
		return token{}
	}
	return list[index]
}

func (list tokens) from(index int) tokens { return list[min(index, len(list)):] }

func (list tokens) index(texts ...string) int {
	return slices.IndexFunc(list, func(t token) bool { return slices.Contains(texts, t.text) })
}

func (list tokens) has(texts ...string) bool { return list.index(texts...) >= 0 }

// walk visits the list, and every list within it.
func (list tokens) walk(visit func(tokens)) {
	visit(list)
	for _, t := range list {
		if t.inner != nil {
			t.inner.walk(visit)
		}
	}
}

// angles splits a list that begins with < into what the angle brackets hold, and the rest.
func (list tokens) angles() (inner, rest tokens) {
	depth := 0
	for i, t := range list {
		depth += angleDepth[t.text]
		if depth == 0 && i > 0 {
			return list[1:i], list[i+1:]
		}
	}
	return nil, nil
}

var angleDepth = map[string]int{"<": 1, ">": -1}

// split cuts a list at the commas outside angle brackets.
func (list tokens) split() (items []tokens) {
	depth, start := 0, 0
	for i, t := range list {
		depth += angleDepth[t.text]
		if t.text == "," && depth <= 0 {
			items, start = append(items, list[start:i]), i+1
		}
	}
	if start < len(list) {
		items = append(items, list[start:])
	}
	return items
}

// cut splits a list at its first equals sign.
func (list tokens) cut() (before, after tokens) {
	if i := list.index("="); i >= 0 {
		return list[:i], list[i+1:]
	}
	return list, nil
}

func (list tokens) String() string {
	var text strings.Builder
	for i, t := range list {
		if before := list.at(i - 1); before.isName() && (t.isName() || t.text == "*") || before.text == "," {
			text.WriteByte(' ')
		}
		text.WriteString(t.text)
		if closing, ok := map[string]string{"(": ")", "[": "]", "{": "}"}[t.text]; ok {
			text.WriteString(t.inner.String() + closing)
		}
	}
	return text.String()
}

var attributeWords = []string{"__attribute__", "__attribute", "__align__", "alignas", "_Alignas", "__launch_bounds__", "__declspec", "__cluster_dims__", "__maxnreg__", "_Pragma"}

// attribute is the text of a token that holds one attribute, as a name and its arguments.
const attribute = "@"

// foldAttributes makes one token of each attribute, so that none is taken for a call.
func (list tokens) foldAttributes() (folded tokens) {
	for i := 0; i < len(list); i++ {
		switch t := list[i]; {
		case t.text == "[" && t.inner.at(0).text == "[":
		case !slices.Contains(attributeWords, t.text):
			folded = append(folded, t)
		case strings.HasPrefix(t.text, "__attribute"):
			i++
			for _, one := range list.at(i).inner.at(0).inner.split() {
				folded = append(folded, token{attribute, one})
			}
		default:
			i++
			folded = append(folded, token{attribute, tokens{t, list.at(i)}})
		}
	}
	return folded
}

// attribute returns the arguments of the first attribute of one of the names, which have no underscores around them.
func (list tokens) attribute(names ...string) (arguments []tokens, found bool) {
	for _, t := range list {
		if t.text == attribute && slices.Contains(names, strings.Trim(t.inner.at(0).text, "_")) {
			return t.inner.at(1).inner.split(), true
		}
	}
	return nil, false
}

// statements cuts a list after each semicolon, function body and namespace.
func (list tokens) statements() (all []tokens) {
	list = list.foldAttributes()
	start := 0
	for i, t := range list {
		head := list[start:i]
		switch {
		case t.text == ";":
			all, start = append(all, head), i+1
		case t.text == "{" && (head.isFunction() || head.has("namespace") || head.at(len(head)-1).text == `"C"`):
			all, start = append(all, list[start:i+1]), i+1
		}
	}
	return all
}

// isFunction reports whether a declaration is a function's, and not a variable's with a call in its initialiser.
func (list tokens) isFunction() bool {
	if list.at(0).text == "template" {
		_, list = list.from(1).angles()
	}
	declared, _ := list.cut()
	call := declared.index("(")
	return list.has("operator") || call >= 0 && declared[call].inner.at(0).text != "*"
}
