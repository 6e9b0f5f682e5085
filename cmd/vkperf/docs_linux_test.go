package main

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"vkperf/gpu/testenv"
)

func manual(t *testing.T) map[string]string {
	paths, err := filepath.Glob("../../docs/*.md")
	pages := map[string]string{}
	for _, path := range append(paths, "../../README.md") {
		text, readErr := os.ReadFile(path)
		if err != nil || readErr != nil {
			t.Fatal(err, readErr)
		}
		pages[path] = string(text)
	}
	return pages
}

// A page's sh blocks run in order, in a folder that holds a copy of docs.
func TestTheManualsCommandsRun(t *testing.T) {
	t.Parallel()
	lavapipe(t)
	for path, text := range manual(t) {
		var script strings.Builder
		for _, block := range regexp.MustCompile("(?ms)^```sh\n(.*?)^```$").FindAllStringSubmatch(text, -1) {
			script.WriteString(block[1])
		}
		if script.Len() == 0 {
			continue
		}
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			shell := exec.Command(testenv.Tool(t, "bash"), "-eu", "-c", script.String())
			shell.Dir = t.TempDir()
			if err := os.CopyFS(filepath.Join(shell.Dir, "docs"), os.DirFS("../../docs")); err != nil {
				t.Fatal(err)
			}
			testenv.Output(t, shell)
		})
	}
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	pages := manual(t)
	for path, text := range pages {
		for _, link := range regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`).FindAllStringSubmatch(text, -1) {
			target := filepath.Join(filepath.Dir(path), cmp.Or(link[1], filepath.Base(path)))
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", path, err)
			} else if link[2] != "" && !slices.Contains(anchors(pages[target]), link[2]) {
				t.Errorf("%s: %s has no heading #%s", path, target, link[2])
			}
		}
	}
}

// anchors names a page's headings as GitHub does.
func anchors(page string) (names []string) {
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(page, -1) {
		words := regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(heading[1]), "")
		names = append(names, strings.ReplaceAll(words, " ", "-"))
	}
	return names
}

func TestEveryCommandHasAnExampleAndEveryFlagIsInTheManual(t *testing.T) {
	var all strings.Builder
	for _, text := range manual(t) {
		all.WriteString(text)
	}
	for _, command := range newApp().Commands {
		if !regexp.MustCompile(`(?s)Examples?:.*vkperf ` + command.Name).MatchString(command.Description) {
			t.Errorf("%s has no example", command.Name)
		}
		for _, flag := range command.Flags {
			if name := flag.Names()[0]; name != "output" && !strings.Contains(all.String(), "--"+name) {
				t.Errorf("%s --%s is not in the manual", command.Name, name)
			}
		}
	}
}

func TestTheARMBinaryCollectsAndReports(t *testing.T) {
	t.Parallel()
	const libraries = "/usr/aarch64-linux-gnu"
	qemu := testenv.Tool(t, "qemu-aarch64")
	if _, err := os.Stat(libraries + "/lib/libc.so.6"); err != nil {
		testenv.Missing(t, "libc6-arm64-cross")
	}
	binary := testenv.BuildForARM(t, "build")

	p := vkperf(t, "run vp9-mc sort-u32 --backend cpu --sizes 1,1000 --quick --rounds 1 -o arm.csv", "QEMU_LD_PREFIX="+libraries, "VKPERF_LAUNCHER="+qemu)
	p.Path, p.Args = qemu, append([]string{qemu, binary}, p.Args[1:]...)
	file := p.ends(exitDone).says("wrote arm.html").read("arm.csv")
	file.has("os", "linux/arm64")
	file.has("baseline", "NEON")
	file.has("verified", "ok")
}
