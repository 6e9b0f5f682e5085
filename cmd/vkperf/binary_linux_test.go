package main

import (
	"bytes"
	"crypto/rand"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"vkperf/collect/sample"
	"vkperf/gpu/testenv"
)

// A process is the real program, started in a folder of its own.
type process struct {
	*exec.Cmd
	t              *testing.T
	stdout, stderr bytes.Buffer
	tag            string // in the environment of it and its children
}

// vkperf readies a command line, whose words hold no spaces.
func vkperf(t *testing.T, line string, env ...string) *process {
	p := &process{Cmd: exec.Command("vkperf", strings.Fields(line)...), t: t, tag: "TEST_TAG=" + rand.Text()}
	p.Dir, p.Stdout, p.Stderr = t.TempDir(), &p.stdout, &p.stderr
	p.Env = slices.Concat(os.Environ(), []string{p.tag, "TMPDIR=" + p.Dir, "FAULT_FILE=" + p.path("struck")}, env)
	return p
}

func (p *process) path(name string) string { return filepath.Join(p.Dir, name) }

// ends runs the process, or waits for it, and checks its exit code and that it left no child.
func (p *process) ends(code int) *process {
	p.t.Helper()
	if p.Process == nil {
		p.begin()
	}
	_ = p.Wait() // the exit code says it
	if got := p.ProcessState.ExitCode(); got != code {
		p.t.Fatalf("%v: exit code %d, want %d\n%s%s", p.Args, got, code, &p.stdout, &p.stderr)
	}
	p.await("its children to end", func() bool {
		environments, _ := filepath.Glob("/proc/[0-9]*/environ") // the pattern is well formed
		return !slices.ContainsFunc(environments, func(path string) bool {
			environment, _ := os.ReadFile(path) // a process may end meanwhile
			return bytes.Contains(environment, []byte(p.tag))
		})
	})
	return p
}

func (p *process) begin() {
	if err := p.Start(); err != nil {
		p.t.Fatal(err)
	}
}

func (p *process) await(what string, happened func() bool) {
	p.t.Helper()
	for deadline := time.Now().Add(time.Minute); !happened(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.t.Fatalf("%v: waited in vain for %s", p.Args, what)
		}
	}
}

// says checks the text of both streams.
func (p *process) says(parts ...string) *process {
	p.t.Helper()
	for _, part := range parts {
		if !strings.Contains(p.stdout.String()+p.stderr.String(), part) {
			p.t.Errorf("%v did not say %q:\n%.2000s\n%s", p.Args, part, &p.stdout, &p.stderr)
		}
	}
	return p
}

// A written file is what a run left, read back.
type written struct {
	sample.Set
	t *testing.T
}

func (p *process) read(name string) written {
	p.t.Helper()
	if name != "-" {
		name = p.path(name)
	}
	set, err := sample.ReadFiles([]string{name}, bytes.NewReader(p.stdout.Bytes()))
	if err != nil {
		p.t.Fatal(err)
	}
	return written{set, p.t}
}

// sizes lists those at which a variant has samples of the whole on Vulkan, in the plain way.
func (w written) sizes(variant string) (sizes []uint64) {
	for _, s := range w.Series {
		if s.Backend == "vulkan" && s.Variant == variant && s.Name == "" && (s.Params == "" || s.Params == "memory=pageable") {
			sizes = append(sizes, s.Size)
		}
	}
	slices.Sort(sizes)
	return sizes
}

func (w written) facts(name string) []sample.Fact {
	return slices.DeleteFunc(slices.Clone(w.Facts), func(f sample.Fact) bool { return f.Name != name })
}

// has checks for a fact whose value holds part.
func (w written) has(name, part string) {
	w.t.Helper()
	if !slices.ContainsFunc(w.facts(name), func(f sample.Fact) bool { return strings.Contains(f.Value, part) }) {
		w.t.Errorf("no %s fact says %q: %v", name, part, w.facts(name))
	}
}

// lavapipe returns the manifest of the software Vulkan driver.
func lavapipe(t *testing.T) string {
	manifests, err := filepath.Glob("/usr/share/vulkan/icd.d/lvp_icd*.json")
	if err != nil || len(manifests) == 0 {
		testenv.Missing(t, "mesa-vulkan-drivers")
	}
	return manifests[0]
}

// faultyVulkan returns the environment that puts testdata/faulty_vulkan.c in front of lavapipe.
func faultyVulkan(t *testing.T) []string {
	cc, folder := testenv.Tool(t, "cc"), t.TempDir()
	loader := strings.TrimSpace(string(testenv.Output(t, exec.Command(cc, "-print-file-name=libvulkan.so"))))
	if !filepath.IsAbs(loader) {
		testenv.Missing(t, "libvulkan-dev")
	}
	testenv.Output(t, exec.Command(cc, "-shared", "-fPIC", "-Wl,-Bsymbolic", `-DREAL_LOADER="`+loader+`"`,
		"-o", filepath.Join(folder, "libvulkan.so.1"), "testdata/faulty_vulkan.c", "-ldl"))
	return []string{"LD_LIBRARY_PATH=" + folder, "VK_ICD_FILENAMES=" + lavapipe(t)}
}
