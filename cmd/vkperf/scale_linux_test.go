package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

// BenchmarkAgainstBenchstat gives the same samples to vkperf and to benchstat
// (golang.org/x/perf/cmd/benchstat, which must be on PATH), in turns:
//
//	go test ./cmd/vkperf -run '^$' -bench AgainstBenchstat -benchtime 5x
func BenchmarkAgainstBenchstat(b *testing.B) {
	benchstat, err := exec.LookPath("benchstat")
	if err != nil {
		b.Skip("needs benchstat: go install golang.org/x/perf/cmd/benchstat@latest")
	}
	vkperf := filepath.Join(b.TempDir(), "vkperf")
	if out, err := exec.Command("go", "build", "-o", vkperf, ".").CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	for _, shape := range []struct{ samples, series int }{{1e6, 1}, {1e6, 2}, {1e6, 100}, {1e6, 2000}, {1e7, 100}} {
		b.Run(fmt.Sprintf("samples=%d/series=%d", shape.samples, shape.series), func(b *testing.B) {
			b.Chdir(b.TempDir()) // benchstat takes a path that holds "=" for a label, and exits 0
			const ours, theirs = "samples.csv", "samples.txt"
			if err := writeSamples(ours, theirs, shape.samples, shape.series); err != nil {
				b.Fatal(err)
			}
			var analyze, report, peer usage
			for b.Loop() {
				analyze.add(b, vkperf, "analyze", ours)
				report.add(b, vkperf, "report", "-o", "report.html", ours)
				peer.add(b, benchstat, theirs)
			}
			b.ReportMetric(0, "ns/op")
			for name, u := range map[string]usage{"analyze": analyze, "report": report, "benchstat": peer} {
				b.ReportMetric(u.wall.Seconds()/float64(b.N), name+"-s")
				b.ReportMetric(u.cpu.Seconds()/float64(b.N), name+"-cpu-s")
				b.ReportMetric(float64(u.peakKiB)/1024, name+"-MiB")
			}
		})
	}
}

type usage struct {
	wall, cpu time.Duration
	peakKiB   int64
}

func (u *usage) add(b *testing.B, program string, args ...string) {
	command, start := exec.Command(program, args...), time.Now()
	if out, err := command.CombinedOutput(); err != nil || len(out) == 0 || bytes.Contains(out, []byte("no such file")) {
		b.Fatalf("%s: %v: %s", command, err, out)
	}
	u.wall += time.Since(start)
	u.cpu += command.ProcessState.UserTime() + command.ProcessState.SystemTime()
	u.peakKiB = max(u.peakKiB, command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
}

// writeSamples writes the same times in both formats: kernels at up to ten
// sizes, on a GPU and a core, in ten rounds.
func writeSamples(csvPath, textPath string, samples, series int) error {
	csvFile, err := os.Create(csvPath)
	if err != nil {
		return err
	}
	textFile, err := os.Create(textPath)
	if err != nil {
		return errors.Join(err, csvFile.Close())
	}
	ours, theirs := bufio.NewWriter(csvFile), bufio.NewWriter(textFile)
	_, _ = ours.WriteString("run,record,backend,device,workload,params,variant,size,round,at_us,reps,host_ns,device_ns,name,value\n")
	const rounds = 10
	random, perRound := rand.New(rand.NewPCG(1, 2)), samples/series/rounds
	for i := range samples {
		s, round := i/perRound%series, 1+i/perRound/series
		kernel, size := s/20, 256<<(s/2%10)
		backend, device, variant := "cpu", "AMD EPYC 9654 96-Core Processor", "1-core"
		ns, deviceNs := int(14*float64(size)*math.Exp(0.03*random.NormFloat64())), ""
		if s%2 == 0 {
			backend, device, variant = "vulkan", "NVIDIA H100 80GB HBM3", "resident"
			ns, deviceNs = 40000+ns/10, fmt.Sprint(2000+ns/10)
		}
		// Flush reports any error of these writes.
		_, _ = fmt.Fprintf(ours, "r7c1e09ab,sample,%s,%s,kernel%d,,%s,%d,%d,%d,1,%d,%s,,\n", backend, device, kernel, variant, size, round, 50*i, ns, deviceNs)
		_, _ = fmt.Fprintf(theirs, "BenchmarkKernel%d/backend=%s/variant=%s/size=%d 1 %d ns/op", kernel, backend, variant, size, ns)
		if deviceNs != "" {
			_, _ = fmt.Fprintf(theirs, " %s device-ns/op", deviceNs)
		}
		_ = theirs.WriteByte('\n')
	}
	return errors.Join(ours.Flush(), theirs.Flush(), csvFile.Close(), textFile.Close())
}
