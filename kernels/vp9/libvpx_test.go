package vp9

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"vkperf/gpu/testenv"
)

// buildLibvpx returns the path of testdata/libvpx.c's program.
func buildLibvpx(tb testing.TB) string {
	tb.Helper()
	cc := testenv.Tool(tb, "cc")
	archive := strings.TrimSpace(string(testenv.Output(tb, exec.Command(cc, "-print-file-name=libvpx.a"))))
	if !filepath.IsAbs(archive) {
		testenv.Missing(tb, "libvpx-dev")
	}
	program := filepath.Join(tb.TempDir(), "libvpx")
	testenv.Output(tb, exec.Command(cc, "-O3", "-o", program, "testdata/libvpx.c", archive, "-lm", "-lpthread"))
	return program
}

func runLibvpx(tb testing.TB, program, filter string, records, src []byte, reps int) (dst []byte, took time.Duration) {
	tb.Helper()
	command := exec.Command(program, filter, strconv.Itoa(len(records)/RecordBytes), strconv.Itoa(reps))
	command.Stdin = bytes.NewReader(slices.Concat(records, src))
	output := testenv.Output(tb, command)
	return output[8:], time.Duration(binary.NativeEndian.Uint64(output))
}

func TestReferenceMatchesLibvpx(t *testing.T) {
	program := buildLibvpx(t)
	ours := strings.Fields(strings.NewReplacer("[", "", "]", "").Replace(fmt.Sprint(Taps)))
	if theirs := strings.Fields(string(testenv.Output(t, exec.Command(program, "taps")))); !slices.Equal(ours, theirs) {
		t.Errorf("the taps are %v, and in libvpx %v", ours, theirs)
	}
	records, src := hardBlocks()
	want, _ := runLibvpx(t, program, "c", records, src, 1)
	requireEqual(t, packedOutput(Reference, records, src), want)
}

// BenchmarkBesideLibvpx alternates between Filter and libvpx's AVX2 filter on
// the same blocks, and reports the best round of each.
func BenchmarkBesideLibvpx(b *testing.B) {
	if name, _ := Implementation(); name != "AVX2" {
		b.Skip("libvpx's filter needs AVX2")
	}
	program := buildLibvpx(b)
	for _, blocks := range []int{1, 64, 1024, 32400, 65536, 1 << 20} {
		b.Run(fmt.Sprintf("blocks=%d", blocks), func(b *testing.B) {
			records, src := randomBlocks(blocks)
			reps := max(1, 1<<18/blocks)
			ours, theirs := time.Duration(math.MaxInt64), time.Duration(math.MaxInt64)
			dst := make([]byte, blocks*blockOutput)
			for b.Loop() {
				Filter(records, dst, src, OutputWidth, SourceWidth)
				began := time.Now()
				for range reps {
					Filter(records, dst, src, OutputWidth, SourceWidth)
				}
				ours = min(ours, time.Since(began))
				want, took := runLibvpx(b, program, "avx2", records, src, reps)
				theirs = min(theirs, took)
				requireEqual(b, dst, want)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(ours)/float64(reps*blocks), "ns/block")
			b.ReportMetric(float64(theirs)/float64(reps*blocks), "libvpx-ns/block")
			b.ReportMetric(float64(theirs)/float64(ours), "x-libvpx")
		})
	}
}
