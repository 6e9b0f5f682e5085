package source

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"vkperf/gpu"
	"vkperf/kernels/file/cdecl"
)

// An includer joins a source and the files that it includes, because a driver
// compiles text and knows no folder. #line keeps the compiler's messages true.
type includer struct {
	Folder
	source  *Source
	defines string // the lines that will go before the text
	text    strings.Builder
	open    []string // the files being read, outermost first

	conditions int             // the #if lines that are open
	guards     int             // the open ones that stand for #pragma once
	done       map[string]bool // files with #pragma once that were included under no condition
}

// join returns the source with its includes. defines matter only where a macro names a header.
func (s *Source) join(defines string) (string, error) {
	key := fmt.Sprintf("source %q %s %q %q %q", s.Name, s.API, s.Include, s.Options, defines)
	text, err := s.folder.Keep(key, func() ([]byte, error) {
		if _, err := s.folder.Length(s.Name); err != nil {
			return nil, err
		}
		in := includer{Folder: s.folder, source: s, defines: defines, done: map[string]bool{}}
		err := in.include(filepath.Clean(s.Name))
		return []byte(in.text.String()), err
	})
	return string(text), err
}

// computedInclude matches an #include whose header a macro names.
var computedInclude = regexp.MustCompile(`#[ \t]*include[ \t]+(\w.*\S|\w)`)

// computed returns the header that a macro names at this point of the text, or "". Vulkan's compilers find their own.
func (in *includer) computed(macro string) string {
	if in.source.API == gpu.Vulkan {
		return ""
	}
	return strings.Trim(cdecl.Expand(in.source.API, in.defines+in.text.String(), in.source.Options, in.conditions+in.guards, macro), `"<>`)
}

// withoutComments keeps every line in its place.
func withoutComments(text string) string {
	return regexp.MustCompile(`"(?:\\.|[^"\\\n])*"|//.*|(?s:/\*.*?\*/)`).ReplaceAllStringFunc(text, func(match string) string {
		if match[0] == '"' {
			return match
		}
		return " " + strings.Repeat("\n", strings.Count(match, "\n"))
	})
}

func (in *includer) include(name string) error {
	content, err := ReadText(in.Path(name), MaxBytes)
	if err != nil {
		return err
	}
	in.open = append(in.open, name)
	defer func() { in.open = in.open[:len(in.open)-1] }()
	code := withoutComments(string(content))
	if regexp.MustCompile(`(?m)^\s*#\s*pragma\s+once\b`).MatchString(code) {
		in.done[name] = in.conditions == 0
		fmt.Fprintf(&in.text, "#ifndef VKPERF_ONCE_%x\n#define VKPERF_ONCE_%[1]x\n", xxh3.Hash(content))
		in.guards++
		defer func() {
			in.guards--
			in.text.WriteString("#endif\n")
		}()
	}
	fmt.Fprintf(&in.text, "#line 1 %q\n", filepath.Base(name))
	directive := regexp.MustCompile(`^\s*#\s*(include|pragma\s+once|if|endif)\s*(?:["<]([^">]+)[">])?`)
	lines := strings.Split(string(content), "\n")
	for number, bare := range strings.Split(code, "\n") {
		if in.text.Len() > MaxBytes {
			return fmt.Errorf("with its includes, the source is over the limit of %d KiB", MaxBytes>>10)
		}
		line := lines[number]
		switch match := directive.FindStringSubmatch(bare); {
		case match == nil:
		case match[1] == "if":
			in.conditions++
		case match[1] == "endif":
			in.conditions--
		case match[1] != "include":
			line = strings.Replace(line, match[0], "", 1)
		default:
			spelled, header := match[0], match[2]
			if byMacro := computedInclude.FindStringSubmatch(bare); header == "" && byMacro != nil {
				spelled, header = byMacro[0], in.computed(byMacro[1])
				in.text.WriteString("// " + spelled + "\n") // Build and Mentions look for it
				fmt.Fprintf(&in.text, "#line %d %q\n", number+1, filepath.Base(name))
			}
			header = in.find(header, filepath.Dir(name))
			if header == "" {
				break // the compiler may have it, or the line may be switched off
			}
			if !in.done[header] && !slices.Contains(in.open, header) {
				if err := in.include(header); err != nil {
					return err
				}
			}
			// A comment may begin on this line and go on, so the rest of the line stays.
			_, rest, _ := strings.Cut(line, spelled)
			line = fmt.Sprintf("#line %d %q\n%s", number+1, filepath.Base(name), rest)
		}
		in.text.WriteString(line + "\n")
	}
	return nil
}

func (in *includer) find(header, beside string) string {
	for _, folder := range append([]string{beside}, in.source.Include...) {
		name := filepath.Join(folder, header)
		if filepath.IsAbs(header) {
			name = header
		}
		if info, err := os.Stat(in.Path(name)); err == nil && info.Mode().IsRegular() {
			return name
		}
	}
	return ""
}
