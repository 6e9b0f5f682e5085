// Package catalog finds the workloads that a command names: built-in ones, and kernel files.
package catalog

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"vkperf/kernels"
	"vkperf/kernels/builtin"
	"vkperf/kernels/file"
)

// A Selection names workloads. Each name is that of a built-in one, or the path of a kernel file.
type Selection struct {
	Workloads []string        // all built-in ones when empty
	With      string          // the workload that the cores run beside the GPU in a mixed case
	Shader    string          // the path of SPIR-V to swap into the one workload
	Name      string          // when set, what the one kernel file's workload is called
	Frames    []kernels.Frame // that kernel files whose sizes are frames must have
}

// A Catalog holds the workloads of a Selection.
type Catalog struct {
	Measured []*kernels.Workload
	With     *kernels.Workload // nil without Selection.With
}

// Load builds kernel files' sources in buildDir, or finds them already built there.
func Load(s Selection, buildDir string) (Catalog, error) {
	measured, err := loadMeasured(s, buildDir)
	if err != nil || s.With == "" {
		return Catalog{Measured: measured}, err
	}
	with, err := loadOne(s.With, buildDir, s.Frames)
	if err == nil && with.Baseline == nil {
		err = fmt.Errorf("--with %s: it has no CPU version for the cores to run", s.With)
	}
	return Catalog{Measured: measured, With: with}, err
}

func loadMeasured(s Selection, buildDir string) ([]*kernels.Workload, error) {
	if s.Shader != "" {
		w, err := loadWithShader(s.Workloads, s.Shader)
		return []*kernels.Workload{w}, err
	}
	if len(s.Workloads) == 0 {
		return builtin.All(), nil
	}
	var c Catalog
	for i, name := range s.Workloads {
		if slices.Contains(s.Workloads[:i], name) {
			continue
		}
		w, err := loadOne(name, buildDir, s.Frames)
		if err != nil {
			return nil, err
		}
		if s.Name != "" {
			w.Name = s.Name
		}
		if c.Named(w.Name) != nil {
			return nil, fmt.Errorf("two workloads are called %s: give %s another name", w.Name, name)
		}
		c.Measured = append(c.Measured, w)
	}
	return c.Measured, nil
}

func loadWithShader(names []string, path string) (*kernels.Workload, error) {
	if len(names) != 1 {
		return nil, errors.New("--spv needs one workload to go into: name vp9-mc or dispatch")
	}
	code, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return builtin.WithShader(names[0], filepath.Base(path), code)
}

func loadOne(name, buildDir string, frames []kernels.Frame) (*kernels.Workload, error) {
	if w := builtin.Named(name); w != nil {
		return w, nil
	}
	if _, err := os.Stat(name); err != nil && !strings.ContainsAny(name, `./\`) {
		var names []string
		for _, w := range builtin.All() {
			names = append(names, w.Name)
		}
		return nil, fmt.Errorf("there is no workload %q: name a kernel file, or one of %s", name, strings.Join(names, ", "))
	}
	w, err := file.Load(name, buildDir, frames...)
	if err == nil {
		w.FromFile = true
	}
	return w, err
}

// Named returns the measured workload of a name, or the stage of one, or nil.
func (c Catalog) Named(name string) *kernels.Workload {
	for _, w := range c.Measured {
		if w.Name == name {
			return w
		}
		if stage := w.Pipeline.Checked(name); stage != nil {
			return stage
		}
	}
	return nil
}
