package cpusort

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"vkperf/gpu/testenv"
)

var benchmarkBits = []int{0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26}

func spinningBarrier(workers int, pause func()) (meet func()) {
	var arrivals atomic.Int64
	return func() {
		all := (arrivals.Add(1) + int64(workers) - 1) / int64(workers) * int64(workers)
		for arrivals.Load() < all {
			pause()
		}
	}
}

// A peer is testdata/peer.cc's program, and the sort that it is to run.
type peer struct{ program, sort string }

func buildPeer(b *testing.B, sort string, flags ...string) *peer {
	program := filepath.Join(b.TempDir(), "peer")
	flags = append([]string{"-std=c++17", "-O3", "-o", program, "testdata/peer.cc"}, flags...)
	testenv.Output(b, exec.Command(testenv.Tool(b, "c++"), flags...))
	return &peer{program, sort}
}

func runPeer[K Key](b *testing.B, p *peer, src, want []K, reps int) time.Duration {
	var input bytes.Buffer
	if err := binary.Write(&input, binary.NativeEndian, src); err != nil {
		b.Fatal(err)
	}
	command := exec.Command(p.program, p.sort, strconv.Itoa(keyBytes[K]()), strconv.Itoa(len(src)), strconv.Itoa(reps))
	command.Stdin = &input
	output := testenv.Output(b, command)
	if !slices.Equal(Keys[K](output[8:]), want) {
		b.Fatal("the two sorts disagree")
	}
	return time.Duration(binary.NativeEndian.Uint64(output))
}

// measure reports the best round. A peer, if there is one, takes turns with it on the same keys.
func measure[K Key](b *testing.B, order string, count, workers int, p *peer) {
	s := New(make([]K, count), makeKeys[K](order, count, 1), workers)
	reps, meet := max(1, 1<<20/count), spinningBarrier(workers, func() {})
	runWorkers(s, workers, 1, meet)
	ours, theirs := time.Duration(math.MaxInt64), time.Duration(math.MaxInt64)
	for b.Loop() {
		began := time.Now()
		runWorkers(s, workers, reps, meet)
		ours = min(ours, time.Since(began))
		if p != nil {
			theirs = min(theirs, runPeer(b, p, s.src, s.dst, reps))
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(ours)/float64(reps*count), "ns/key")
	if p != nil {
		b.ReportMetric(float64(theirs)/float64(reps*count), p.sort+"-ns/key")
		b.ReportMetric(float64(theirs)/float64(ours), "x-"+p.sort)
	}
}

// sweep's benchmarks are named like vector/u32/random/log2=20.
func sweep(b *testing.B, workers int, p *peer) {
	eachEngine(func(engine string) {
		for width, run := range []func(*testing.B, string, int, int, *peer){measure[uint32], measure[uint64]} {
			for _, order := range []string{"random", "sorted", "reverse", "few"} {
				for _, bits := range benchmarkBits {
					name := fmt.Sprintf("%s/u%d/%s/log2=%d", engine, 32<<width, order, bits)
					b.Run(name, func(b *testing.B) { run(b, order, 1<<bits, workers, p) })
				}
			}
		}
	})
}

func BenchmarkOneCore(b *testing.B)  { sweep(b, 1, nil) }
func BenchmarkAllCores(b *testing.B) { sweep(b, runtime.GOMAXPROCS(0), nil) }

func BenchmarkBesideStdSort(b *testing.B) { sweep(b, 1, buildPeer(b, "std")) }

// Highway's vectorised quicksort is in Debian's libhwy-dev.
func BenchmarkBesideVQSort(b *testing.B) {
	sweep(b, 1, buildPeer(b, "vqsort", "-DVQSORT", "-lhwy_contrib", "-lhwy"))
}
