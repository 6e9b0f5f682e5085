package sample

import "testing"

func TestReadsRealFiles(t *testing.T) {
	const data = "../../analyze/testdata/"
	set, err := ReadFiles([]string{data + "h100-a.csv.gz", data + "h100-b.csv.gz", data + "./h100-a.csv.gz", data + "pi5-published.csv"}, nil)
	if err != nil {
		t.Fatal(err)
	}
	samples := map[string]int{}
	for _, s := range set.Series {
		samples[s.Run] += len(s.Points)
	}
	if len(samples) != 3 || samples["rh100a"] != 7175 || samples["rh100b"] != 7175 || samples["pi5-published"] != 12 || len(set.Warnings) > 0 {
		t.Errorf("samples by run: %v; warnings: %q", samples, set.Warnings)
	}
}
