package main

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"vkperf/collect/sample"
	"vkperf/gpu/testenv"
)

func TestABaselineMustKeepToItsRange(t *testing.T) {
	if runtime.NumCPU() < 2 {
		testenv.Missing(t, "a second core")
	}
	const perUnit, oneResult = `role = "out", bytes = "4 * n"`, `role = "inplace", fill = "zeros", bytes = 4`
	for _, c := range []struct {
		reference, baseline, output, sizes string
		serial, refused                    bool
	}{
		{"right", "ignores_both", perUnit, "1000", false, true},
		{"right", "ignores_first", perUnit, "100000", false, true},
		{"right", "ignores_count", perUnit, "1000", false, true},
		{"hashes_all", "hashes_all", oneResult, "100000", false, true},
		{"right", "ignores_both", perUnit, "1000", true, false},
		{"right", "first_does_all", perUnit, "2,1000", false, false},
		{"right", "whole_blocks", perUnit, "2,3,32,40,100,1000", false, false},
		{"any_nonzero", "any_nonzero", oneResult, "2,100000", false, false},
	} {
		t.Run(fmt.Sprint(c.baseline, ",serial=", c.serial), func(t *testing.T) {
			t.Parallel()
			folder := kernelIn(t, "ranges", fmt.Sprintf(`format = 2
buffer = [{ name = "a", role = "in", bytes = "4 * n" }, { name = "o", %s }]
cpu = { sources = "k.c", reference = %q, baseline = %q, serial = %v }`, c.output, c.reference, c.baseline, c.serial))
			p := vkperf(t, "collect "+folder+" --backend cpu --sizes "+c.sizes+briefly)
			if !c.refused {
				p.ends(exitDone).read("run.csv").passes("cpu", "")
				return
			}
			run := p.ends(exitBad).read("run.csv")
			wrong := run.facts(sample.FactMismatch)
			if len(wrong) != 1 || !strings.HasPrefix(wrong[0].Value, c.baseline+": it does more of the batch than its arguments first and count ask for") ||
				slices.ContainsFunc(run.Series, func(s sample.Series) bool { return s.Variant == sample.AllCores }) {
				t.Errorf("all cores have a time, or the reason is not given: %v", wrong)
			}
		})
	}
}
