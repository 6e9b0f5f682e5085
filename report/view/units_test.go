package view

import (
	"fmt"
	"testing"

	"vkperf/analyze/verdict"
)

func TestFramesGoByTheirNamesOnAnAxisAndInABreakEven(t *testing.T) {
	sizes := sizeNames{"pixel", map[uint64]string{64 * 64: "64×64", 1920 * 1080: "1920×1080", 2048 * 1080: "2048×1080"}}
	var labels []string
	for _, tick := range sizes.axis([]float64{64 * 64, 2048 * 1080}).Ticks {
		labels = append(labels, tick.Label)
	}
	if got := fmt.Sprint(labels); got != "[64×64 2048×1080]" {
		t.Errorf("the ticks are %s", got)
	}
	always := verdict.BreakEven{Kind: verdict.BreakEvenAlways}
	always.Value = 64 * 64
	if got := breakEven(always, sizes).Lines[1].Text; got != "from 64×64" {
		t.Errorf("got %q", got)
	}
}
