package analyze

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

func TestTheNarrowerFactWins(t *testing.T) {
	c := sample.Case{Run: "r", Backend: "vulkan", Device: "d", Workload: "k", Params: "a=1 b=2", Variant: sample.Resident, Size: 8}
	fact := func(scope sample.Case, value string) sample.Fact {
		return sample.Fact{Case: scope, Name: "x", Value: value}
	}
	inRound := func(round int32, value string) sample.Fact {
		return sample.Fact{Case: c, Round: round, Name: "x", Value: value}
	}
	for name, test := range map[string]struct {
		facts     []sample.Fact
		want      string
		conflicts bool
	}{
		"empty means any":     {[]sample.Fact{fact(sample.Case{}, "1")}, "1", false},
		"another size":        {[]sample.Fact{fact(sample.Case{Size: 9}, "1")}, "", false},
		"params as a subset":  {[]sample.Fact{fact(sample.Case{Params: "b=2"}, "1"), fact(sample.Case{Params: "b=2 c=3"}, "2")}, "1", false},
		"more columns":        {[]sample.Fact{fact(sample.Case{Workload: "k"}, "1"), fact(sample.Case{Workload: "k", Size: 8}, "2")}, "2", false},
		"more params":         {[]sample.Fact{fact(sample.Case{Params: "a=1"}, "1"), fact(sample.Case{Params: "a=1 b=2"}, "2")}, "2", false},
		"neither is narrower": {[]sample.Fact{fact(sample.Case{Workload: "k"}, "1"), fact(sample.Case{Device: "d"}, "2")}, "1", true},
		"the same scope":      {[]sample.Fact{fact(c, "1"), fact(c, "2")}, "1", true},
		"said twice":          {[]sample.Fact{fact(c, "1"), fact(c, "1")}, "1", false},
		"by round":            {[]sample.Fact{inRound(1, "90"), inRound(2, "10"), inRound(3, "20")}, "20", false},
	} {
		for range 2 {
			facts := NewFacts(test.facts)
			if got, problems := facts.Value(c, "x"), facts.problems([]sample.Case{c}); got != test.want || (len(problems) > 0) != test.conflicts {
				t.Errorf("%s: got %q and %v", name, got, problems)
			}
			slices.Reverse(test.facts)
		}
	}
}

func TestOnlyANarrowerCheckOverrulesAFailure(t *testing.T) {
	c := sample.Case{Backend: "vulkan", Workload: "k", Size: 8}
	wide := sample.Case{Workload: "k"}
	for _, test := range []struct {
		failed, ok  sample.Case
		failedRound int32
		want        bool
	}{{c, wide, 0, true}, {c, c, 0, true}, {wide, c, 0, false}, {wide, c, 3, true}} {
		facts := NewFacts([]sample.Fact{
			{Case: test.failed, Round: test.failedRound, Name: sample.FactVerified, Value: sample.VerifiedFailed},
			{Case: test.ok, Name: sample.FactVerified, Value: sample.VerifiedOK},
		})
		if facts.Voids(c) != test.want {
			t.Errorf("%+v: voided is %v", test, !test.want)
		}
	}
}

func TestALookupFindsWhatTryingEveryFactWould(t *testing.T) {
	text := rapid.SampledFrom([]string{"", "a", "b"})
	cases := rapid.Custom(func(t *rapid.T) sample.Case {
		params := sample.Params(rapid.MapOf(rapid.SampledFrom([]string{"x", "x1", "y"}), rapid.SampledFrom([]string{"1", "2"})).Draw(t, "params"))
		return sample.Case{Run: text.Draw(t, "run"), Workload: text.Draw(t, "workload"), Params: params.String(), Size: rapid.Uint64Range(0, 1).Draw(t, "size")}
	})
	rapid.Check(t, func(t *rapid.T) {
		var all []sample.Fact
		for _, scope := range rapid.SliceOf(cases).Draw(t, "scopes") {
			all = append(all, sample.Fact{Case: scope, Name: "f", Value: "v"})
		}
		c := cases.Draw(t, "case")
		want := lists.Filter(all, func(fact sample.Fact) bool { return InScope(fact.Case, c) })
		if got := factsOf(NewFacts(all).matching(c, "f")); len(got) != len(want) || slices.ContainsFunc(got, func(fact sample.Fact) bool { return !slices.Contains(want, fact) }) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestRunsAreOrderedHoweverTheirTimesAreSpelt(t *testing.T) {
	for _, later := range []string{"2024-03-04T10:00:00Z", "2024-03-04T05:00:00-0500", "2024-03-04 05:00:00.25-05:00", "2024-03-04T10:00:00", "2024-03-04 10:00:00", "2024-03-05"} {
		runs := Overview(sample.Set{Facts: []sample.Fact{
			{Case: sample.Case{Run: "a"}, Name: sample.FactStarted, Value: later},
			{Case: sample.Case{Run: "b"}, Name: sample.FactStarted, Value: "2024-03-04T09:00:00Z"},
		}}).Runs
		if runs[1].ID != "a" {
			t.Errorf("%s is not taken as the later", later)
		}
	}
}
