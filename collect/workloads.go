package collect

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

// catalogue holds a run's workloads. Parent and children each load their own.
type catalogue struct {
	measured []*kernels.Workload
	with     *kernels.Workload // nil without Settings.With
}

// loadCatalogue builds kernel files' sources in buildDir, or finds them built there.
func loadCatalogue(s Settings, buildDir string) (c catalogue, err error) {
	switch {
	case s.Shader != "":
		if len(s.Workloads) != 1 {
			return c, errors.New("--spv needs one workload to go into: name vp9-mc or dispatch")
		}
		code, err := os.ReadFile(s.Shader)
		if err != nil {
			return c, err
		}
		w, err := builtin.WithShader(s.Workloads[0], filepath.Base(s.Shader), code)
		if err != nil {
			return c, err
		}
		c.measured = append(c.measured, w)
	case len(s.Workloads) == 0:
		c.measured = builtin.All()
	default:
		for i, name := range s.Workloads {
			if slices.Contains(s.Workloads[:i], name) {
				continue
			}
			w, err := loadWorkload(name, buildDir)
			if err != nil {
				return c, err
			}
			if c.named(w.Name) != nil {
				return c, fmt.Errorf("two workloads are called %s: give %s another name", w.Name, name)
			}
			c.measured = append(c.measured, w)
		}
	}
	if s.With != "" {
		if c.with, err = loadWorkload(s.With, buildDir); err == nil && c.with.Baseline == nil {
			err = fmt.Errorf("--with %s: it has no CPU version for the cores to run", s.With)
		}
	}
	return c, err
}

func loadWorkload(name, buildDir string) (*kernels.Workload, error) {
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
	return file.Load(name, buildDir)
}

func (c catalogue) named(name string) *kernels.Workload {
	for _, w := range c.measured {
		if w.Name == name {
			return w
		}
	}
	return nil
}
