package sample

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// Read reads one sample file, plain or gzip. The name appears in messages, and
// names the run of rows that name none.
//
// In the result every series and every fact has a Run, a sample's defaults are
// filled in, params are sorted, and each series has at least one point, in time
// order. The values of numeric facts parse with strconv.ParseFloat.
func Read(name string, r io.Reader) (Set, error) {
	all := newReading()
	if err := all.read(name, r); err != nil {
		return Set{}, err
	}
	return all.set(), nil
}

// ReadFiles reads files into one Set, as Read does. A run seen twice is read
// once, and different runs never share a name.
func ReadFiles(paths []string, stdin io.Reader) (Set, error) {
	all := newReading()
	for i, path := range paths {
		if slices.Contains(paths[:i], path) {
			continue
		}
		if err := all.readPath(path, stdin); err != nil {
			return Set{}, err
		}
	}
	return all.set(), nil
}

// A reading is the runs of the files read so far.
type reading struct {
	quotas   quotas
	runs     []placedRun
	byID     map[string][]*run // by the id in the file, which may be empty
	warnings []string
}

type placedRun struct {
	*run
	path string
}

func newReading() *reading { return &reading{quotas: newQuotas(), byID: map[string][]*run{}} }

func (all *reading) readPath(path string, stdin io.Reader) error { return Open(path, stdin, all.read) }

// Open calls read with a file, or with stdin for the path Stdin, and with the name that messages should use.
func Open(path string, stdin io.Reader, read func(name string, r io.Reader) error) error {
	if path == Stdin {
		return read("stdin", stdin)
	}
	file, err := os.Open(path)
	if err != nil {
		var cause *fs.PathError
		if errors.As(err, &cause) {
			err = cause.Err
		}
		return fmt.Errorf("%s: %w", path, err)
	}
	return errors.Join(read(path, file), file.Close())
}

func (all *reading) read(path string, r io.Reader) error {
	f := file{name: path, quotas: &all.quotas, byID: map[string]*run{}}
	if err := f.read(r); err != nil {
		return err
	}
	all.warnings = append(all.warnings, f.warnings...)
	for _, r := range f.runs {
		if !all.join(r, path) {
			all.runs, all.byID[r.id] = append(all.runs, placedRun{r, path}), append(all.byID[r.id], r)
		}
	}
	return nil
}

// join adds r to the earlier run that it repeats or continues, if there is one.
func (all *reading) join(r *run, path string) bool {
	earlier := all.byID[r.id]
	if r.id == "" {
		return slices.ContainsFunc(earlier, func(e *run) bool { return e.equals(r) })
	}
	if slices.ContainsFunc(earlier, func(e *run) bool { return e.absorbCopy(r) }) {
		return true
	}
	if len(earlier) == 0 {
		return false
	}
	if earlier[0].overlaps(r) {
		all.warnings = append(all.warnings, fmt.Sprintf(
			"%s: run %s has other samples than in an earlier file, so it is read as another run; give each run its own id", path, Quote(r.id)))
		return false
	}
	earlier[0].extend(r)
	return true
}

func (all *reading) set() Set {
	all.nameRuns()
	set := Set{Warnings: all.warnings}
	for _, r := range all.runs {
		r.appendTo(&set)
	}
	set.Warnings = append(set.Warnings, nearDuplicates(set)...)
	return set
}

// nameRuns makes the runs' names unique. A run with no name takes its file's name,
// with the folder before it if two files have that name.
func (all *reading) nameRuns() {
	pathOf, shared := map[string]string{}, map[string]bool{}
	for _, r := range all.runs {
		if name := Stem(filepath.Base(r.path)); r.id == "" {
			shared[name] = shared[name] || (pathOf[name] != "" && pathOf[name] != r.path)
			pathOf[name] = r.path
		}
	}
	uses := map[string]int{}
	var unnamed []*run
	for _, r := range all.runs {
		if r.id != "" && uses[r.id] == 0 {
			uses[r.id] = 1
			continue
		}
		unnamed = append(unnamed, r.run)
		if r.id == "" {
			r.id = Stem(filepath.Base(r.path))
			if shared[r.id] {
				r.id = filepath.ToSlash(filepath.Join(filepath.Base(filepath.Dir(r.path)), r.id))
			}
		}
	}
	for _, r := range unnamed {
		for base := r.id; uses[r.id] > 0; {
			uses[base]++
			r.id = fmt.Sprintf("%s #%d", base, uses[base])
		}
		uses[r.id] = 1
	}
}

// Stem is a file's name without its extension, and without .gz.
func Stem(name string) string {
	bare := strings.TrimSuffix(name, ".gz")
	bare = strings.TrimSuffix(bare, filepath.Ext(bare))
	if bare != "" {
		return bare
	}
	return name
}

// nearDuplicates warns of back ends, workloads and devices that were probably meant as one.
func nearDuplicates(set Set) []string {
	var warnings []string
	for _, nameOf := range []func(*Case) string{
		func(c *Case) string { return c.Backend }, func(c *Case) string { return c.Workload }, func(c *Case) string { return c.Device },
	} {
		spelt, seen := map[string]string{}, map[string]bool{"": true}
		note := func(name string) {
			if seen[name] {
				return
			}
			folded := strings.ToLower(strings.TrimRight(norm.NFKC.String(name), "."))
			if other, ok := spelt[folded]; ok && len(warnings) < maxWarnings {
				warnings = append(warnings, fmt.Sprintf("%s and %s are kept apart; if they are one, spell them alike", Quote(other), Quote(name)))
			}
			spelt[folded], seen[name] = name, true
		}
		for i := range set.Series {
			note(nameOf(&set.Series[i].Case))
		}
		for i := range set.Facts {
			note(nameOf(&set.Facts[i].Case))
		}
	}
	return warnings
}
