package source

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"
)

// An includer joins a source and the files that it includes, because a driver
// compiles text and knows no folder. #line keeps the compiler's messages true.
type includer struct {
	Folder
	folders []string // to search, after that of the including file
	text    strings.Builder
	open    []string // the files being read, outermost first

	conditions int             // the #if lines that are open
	done       map[string]bool // files with #pragma once that were included under no condition
}

func (f Folder) join(name string, folders []string) (string, error) {
	in := includer{Folder: f, folders: folders, done: map[string]bool{}}
	err := in.include(filepath.Clean(name))
	return in.text.String(), err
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
		defer in.text.WriteString("#endif\n")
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
			header := in.find(match[2], filepath.Dir(name))
			if header == "" {
				break // the compiler may have it, or the line may be switched off
			}
			if !in.done[header] && !slices.Contains(in.open, header) {
				if err := in.include(header); err != nil {
					return err
				}
			}
			// A comment may begin on this line and go on, so the rest of the line stays.
			_, rest, _ := strings.Cut(line, match[0])
			line = fmt.Sprintf("#line %d %q\n%s", number+1, filepath.Base(name), rest)
		}
		in.text.WriteString(line + "\n")
	}
	return nil
}

func (in *includer) find(header, beside string) string {
	for _, folder := range append([]string{beside}, in.folders...) {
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
