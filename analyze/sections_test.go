package analyze

import (
	"fmt"
	"strings"
	"testing"

	"vkperf/analyze/analyzetest"
	"vkperf/collect/sample"
)

func outline(sections []*Section) string {
	var parts []string
	for _, s := range sections {
		parts = append(parts, fmt.Sprintf("%s %g %g", s.Name, s.DeviceNs, s.Share))
		if len(s.Children) > 0 {
			parts[len(parts)-1] += " (" + outline(s.Children) + ")"
		}
	}
	return strings.Join(parts, ", ")
}

func TestSectionsFormATreeInRunningOrder(t *testing.T) {
	lab := analyzetest.NewLab(1)
	c := lab.GPU("k", sample.Roundtrip)
	whole := lab.Time(c, 1, "", 1200)
	for i := range whole {
		whole[i].DeviceNs = 1000
	}
	lab.Time(c, 1, sample.HostRecord+"/pass", 7)
	lab.Time(c, 1, sample.HostCompile, 9)
	lab.Section(c, 1, "upload", 500)
	lab.Section(c, 1, "pass/scatter", 300)
	lab.Section(c, 1, "pass/count", 100)
	r := Measure(lab.Set)
	tree := r.Trees[0]
	if got, want := outline(tree.Sections), "upload 500 0.5, pass 400 0.4 (scatter 300 0.75, count 100 0.25)"; got != want {
		t.Errorf("got %s", got)
	}
	if tree.Sections[1].RecordNs != 7 || len(tree.HostWork) != 1 || len(r.Curves) != 1 || tree.HostWork[0].Rate.Known() {
		t.Errorf("got %+v", tree)
	}
	if compareNames("pass2/b", "pass10/a") >= 0 || compareNames("pass12", "pass11") <= 0 {
		t.Error("numbers in names are out of order")
	}
}
