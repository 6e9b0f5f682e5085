package sample

import (
	"fmt"
	"strings"
	"testing"
	"testing/iotest"

	"pgregory.net/rapid"
)

// Text that comes a byte at a time is never buffered ahead, so no pattern reads any of it.
func TestAPatternReadsWhatTheDecoderWould(t *testing.T) {
	odd := []string{"", "NA", "0", "007", "1.5", " 3", `"4"`, "2147483648", "4294967296", "1234567890123456", "-1", "x", "1,2", "\n"}
	rapid.Check(t, func(t *rapid.T) {
		rarely := func(usual string, others ...string) string {
			if rapid.IntRange(0, 60).Draw(t, "odds") != 30 {
				return usual
			}
			return rapid.SampledFrom(others).Draw(t, "other")
		}
		number := func() string { return rarely(fmt.Sprint(rapid.IntRange(1, 2000).Draw(t, "number")), odd...) }
		device := rapid.SampledFrom([]string{"A76", `"a, b"`, `"a ""b"""`, " a"}).Draw(t, "device")
		end := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "end")
		text := "round,backend,device,workload,reps,at_us,host_ns,name,device_ns\n"
		for range rapid.IntRange(1, 30).Draw(t, "rows") {
			text += strings.Join([]string{
				number(), "vulkan", device, rarely("k", "k2", ""), number(), rarely("", "5"), number(), rarely("", "pass"), number(),
			}, ",") + rarely(end, "\n\n", ",\n", "")
		}
		got, gotErr := Read("in.csv", strings.NewReader(text))
		want, wantErr := Read("in.csv", iotest.OneByteReader(strings.NewReader(text)))
		if describe(got) != describe(want) || fmt.Sprint(gotErr) != fmt.Sprint(wantErr) {
			t.Fatalf("%s\ngave %s, %v\nwant %s, %v", text, describe(got), gotErr, describe(want), wantErr)
		}
	})
}

func TestTheRowLimitHoldsWithinAPattern(t *testing.T) {
	all := newReading()
	all.quotas.rows.limit = 10
	err := all.read("in.csv", strings.NewReader(minimal+strings.Repeat("cpu,k,5\n", 20)))
	if want := "in.csv:12: more than the limit of 10 rows"; err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}
