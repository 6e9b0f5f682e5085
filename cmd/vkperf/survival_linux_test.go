package main

import (
	"bufio"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"vkperf/collect/sample"
	"vkperf/gpu/testenv"
)

const endlessRun = "collect vp9-mc --backend vulkan --sizes 1..256 --quick --rounds 1000"

// holdsWholeCases checks that a file that was cut short has samples, each with its verdict.
func (w written) holdsWholeCases() {
	w.t.Helper()
	if len(w.Series) == 0 || len(w.Warnings) > 0 || len(w.facts(sample.FactFinished)) > 0 {
		w.t.Errorf("%d series, warnings %q, finished %v", len(w.Series), w.Warnings, w.facts(sample.FactFinished))
	}
	for _, s := range w.Series {
		last := s.Points[len(s.Points)-1].Round
		if !slices.Contains(w.Facts, sample.Fact{Case: s.Case, Round: last, Name: sample.FactVerified, Value: sample.VerifiedOK}) {
			w.t.Errorf("%v has samples in round %d, and no verdict", s.Case, last)
		}
	}
}

func TestASignalLosesNoFinishedCase(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(8, 8))
	for _, name := range []string{"run.csv", "run.csv.gz"} {
		for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGKILL} {
			p := vkperf(t, endlessRun+" -o "+name, "VK_ICD_FILENAMES="+lavapipe(t))
			p.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
			p.begin()
			var before int
			p.await("samples", func() bool {
				set, _ := sample.ReadFiles([]string{p.path(name)}, nil) // it may not exist yet
				before = len(set.Series)
				return before > 0
			})
			time.Sleep(time.Duration(random.IntN(400)) * time.Millisecond)
			if err := syscall.Kill(-p.Process.Pid, signal); err != nil { // to the group, as a terminal does
				t.Fatal(err)
			}
			if signal == syscall.SIGKILL {
				p.ends(-1)
			} else {
				p.ends(exitUnable).says("stopped early", name).read(name).has(sample.FactStopped, signal.String())
			}
			file := p.read(name)
			if file.holdsWholeCases(); len(file.Series) < before || len(file.facts(sample.FactError)) > 0 {
				t.Errorf("%v: %d series of %d are left; errors %v", signal, len(file.Series), before, file.facts(sample.FactError))
			}
			vkperf(t, "analyze "+p.path(name)).ends(exitDone).says("incomplete")
		}
	}
}

func TestAFullDiskLosesNoFinishedCase(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"run.csv", "run.csv.gz"} {
		p := vkperf(t, endlessRun+" -o "+name, "VK_ICD_FILENAMES="+lavapipe(t), "MESA_SHADER_CACHE_DISABLE=true")
		p.Path, p.Args = testenv.Tool(t, "bash"), append([]string{"bash", "-c", `ulimit -f 24; exec "$@"`, "-"}, p.Args...)
		p.ends(exitUnable).says("file too large").read(name).holdsWholeCases()
	}
	vkperf(t, endlessRun+" -o /dev/full").ends(exitUnable).says("no space left")
}

func TestAClosedPipeEndsTheRun(t *testing.T) {
	t.Parallel()
	p := vkperf(t, endlessRun+" -o -", "VK_ICD_FILENAMES="+lavapipe(t))
	p.Stdout = nil
	pipe, err := p.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	p.begin()
	for lines := bufio.NewScanner(pipe); lines.Scan(); {
		if strings.Contains(lines.Text(), ",sample,") {
			break
		}
	}
	if err := pipe.Close(); err != nil {
		t.Fatal(err)
	}
	p.ends(exitUnable).says("broken pipe")
}

func TestABadDriverCostsOneCase(t *testing.T) {
	t.Parallel()
	env := append(faultyVulkan(t), "FAULT_GROUPS=2") // 64 blocks
	for fault, cause := range map[string]string{"lost": "vkQueueSubmit: VK_ERROR_DEVICE_LOST", "crash": "SIGSEGV", "hang": "hung: no progress in 3s"} {
		p := vkperf(t, "collect vp9-mc --backend vulkan --sizes 32,64,128 --quick --rounds 2 --timeout 3s -o run.csv", append(env, "FAULT="+fault)...)
		file := p.ends(exitBad).says("FAILED vp9-mc resident, size 64", cause).read("run.csv")
		file.has(sample.FactError, cause)
		file.has(sample.FactFinished, "T")
		resident := []uint64{32, 128}
		if fault == "hang" { // a larger size is not tried blind
			resident = resident[:1]
			file.has(sample.FactSkipped, "a smaller size hung")
		}
		if got, trips := file.sizes(sample.Resident), file.sizes(sample.Roundtrip); !slices.Equal(got, resident) || len(trips) != 3 {
			t.Errorf("%s: measured %v resident, and %v as round trips", fault, got, trips)
		}
	}
}

func TestAHungChildDiesWithItsParent(t *testing.T) {
	t.Parallel()
	p := vkperf(t, endlessRun+" -o run.csv", append(faultyVulkan(t), "FAULT=hang", "FAULT_GROUPS=2")...)
	p.begin()
	p.await("the hang", func() bool { _, err := os.Stat(p.path("struck")); return err == nil })
	if err := p.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	p.ends(-1).read("run.csv").holdsWholeCases()
}

func TestADriverThatPrintsDoesNotCorruptStandardOutput(t *testing.T) {
	t.Parallel()
	p := vkperf(t, "collect vp9-mc --backend vulkan --sizes 1 --quick -o -", append(faultyVulkan(t), "FAULT=chatty")...)
	file := p.ends(exitDone).says("vulkan: driver says").read("-")
	if len(file.sizes(sample.Resident)) != 1 || strings.Contains(p.stdout.String(), "hello") || strings.Contains(p.stderr.String(), "\033") {
		t.Errorf("stdout:\n%.1000s\nstderr:\n%q", &p.stdout, &p.stderr)
	}
}
