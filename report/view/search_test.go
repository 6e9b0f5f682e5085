package view

import (
	"strings"
	"testing"

	"vkperf/analyze"
	"vkperf/analyze/verdict"
	"vkperf/collect/sample"
)

func TestAWinnerToPasteStaysText(t *testing.T) {
	tuning := &verdict.Tuning{Search: &analyze.Search{Names: []string{"WG", "T", "X", "ODD"}, ConstantIDs: sample.Params{"WG": "3"}}}
	const params = `ODD="'$(id) T=vec<4> WG=64 X=010`
	want := "[params]\n" + `WG = { values = 64, constant_id = 3 }` + "\n" + `T = "vec<4>"` + "\n" + `X = "010"` + "\n" + `ODD = "\"'$(id)"`
	if got := strings.Join(paramsTable(tuning, params), "\n"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	if got, want := paramFlags(tuning, params), `--param WG=64 --param 'T=vec<4>' --param X=010 --param 'ODD="'\''$(id)'`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
