package data

import (
	"io"
	"strconv"

	"vkperf/analyze"
	"vkperf/analyze/diff"
	"vkperf/analyze/stats"
	"vkperf/analyze/verdict"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
	"vkperf/report/view"
)

type diffDocument struct {
	Format     int                 `json:"format"`
	Outcome    diff.Outcome        `json:"outcome"`
	Summary    string              `json:"summary"`
	Threshold  Number              `json:"threshold"`
	Paired     bool                `json:"paired"`
	Allowance  diffAllowanceJSON   `json:"allowance"`
	Same       diffSameJSON        `json:"same"`
	OldRuns    []string            `json:"old_runs"`
	NewRuns    []string            `json:"new_runs"`
	Changes    []diffChangeJSON    `json:"changes"`
	Decisions  []diffMoveJSON      `json:"decisions"`
	Placements []diffPlacementJSON `json:"placements"`
	Failures   []diffFailureJSON   `json:"failures"`
	Lost       []diffLossJSON      `json:"lost"`
	OnlyOld    []diffUnpairedJSON  `json:"only_old"`
	OnlyNew    []diffUnpairedJSON  `json:"only_new"`
	Facts      []diffFactJSON      `json:"facts"`
	Warnings   []string            `json:"warnings"`
}

type diffAllowanceJSON struct {
	Lo        Number `json:"lo"`
	Hi        Number `json:"hi"`
	Baselines Number `json:"baselines"`
	Capped    bool   `json:"capped"`
}

type diffSameJSON struct {
	Kernel  *bool `json:"kernel"`
	Driver  *bool `json:"driver"`
	Machine *bool `json:"machine"`
}

// sameJSON is null where a side does not say.
func sameJSON(c diff.Condition) *bool {
	if !c.Recorded {
		return nil
	}
	return new(len(c.Differences) == 0)
}

// A diffPairJSON names a case that both sides have.
type diffPairJSON struct {
	OldBackend string        `json:"old_backend"`
	OldDevice  string        `json:"old_device"`
	NewBackend string        `json:"new_backend"`
	NewDevice  string        `json:"new_device"`
	Workload   string        `json:"workload"`
	Params     sample.Params `json:"params"`
	Variant    string        `json:"variant"`
	Size       uint64        `json:"size"`
}

func diffPairOf(before, after sample.Case) diffPairJSON {
	return diffPairJSON{before.Backend, before.Device, after.Backend, after.Device, after.Workload, sample.ParseParams(after.Params), after.Variant, after.Size}
}

type diffChangeJSON struct {
	diffPairJSON
	Name         string          `json:"name"`
	Clock        analyze.Clock   `json:"clock"`
	OldNs        Number          `json:"old_ns"`
	NewNs        Number          `json:"new_ns"`
	Change       Number          `json:"change"`
	Lo           Number          `json:"lo"`
	Hi           Number          `json:"hi"`
	Verdict      stats.Direction `json:"verdict"`
	Gates        bool            `json:"gates"`
	OldRounds    int             `json:"old_rounds"`
	NewRounds    int             `json:"new_rounds"`
	OddRounds    int             `json:"odd_rounds"`
	RoundsNeeded *int            `json:"rounds_needed"`
	OldParams    sample.Params   `json:"old_params"`
}

func diffChangeOf(c diff.Change) diffChangeJSON {
	return diffChangeJSON{
		diffPairJSON: diffPairOf(c.Old.Case, c.New.Case), OldParams: sample.ParseParams(c.Old.Params), Name: c.New.Name, Clock: c.Clock, OldNs: Number(c.OldNs), NewNs: Number(c.NewNs),
		Change: Number(c.Change.Value), Lo: Number(c.Change.Lo), Hi: Number(c.Change.Hi), Verdict: c.Verdict, Gates: c.Gates,
		OldRounds: len(c.Old.Timing(c.Clock).Rounds), NewRounds: len(c.New.Timing(c.Clock).Rounds),
		OddRounds: c.StrayRounds, RoundsNeeded: NullIfZero(c.RoundsNeeded),
	}
}

type diffMoveJSON struct {
	diffPairJSON
	Baseline Optional         `json:"baseline"`
	Moved    diff.MoveKind    `json:"moved"`
	Worse    bool             `json:"worse"`
	Certain  bool             `json:"certain"`
	Old      diffDecisionJSON `json:"old"`
	New      diffDecisionJSON `json:"new"`
}

type diffDecisionJSON struct {
	Ratio         Number   `json:"ratio"`
	Band          Optional `json:"band"`
	Margin        Number   `json:"margin"`
	BreakEven     Number   `json:"break_even"`
	BreakEvenKind Optional `json:"break_even_kind"`
}

func diffMoveOf(m diff.Move) diffMoveJSON {
	figures := func(d *verdict.Decision) diffDecisionJSON {
		return diffDecisionJSON{Number(d.Ratio.Value), Optional(d.Band), Number(d.Margin.Value), Number(d.BreakEven.Value), Optional(d.BreakEven.Kind)}
	}
	return diffMoveJSON{diffPairOf(m.Old.Case, m.New.Case), Optional(m.New.Baseline), m.Kind, m.Worse, m.Certain, figures(m.Old), figures(m.New)}
}

// A diffCaseJSON names a case of one side. What is null means any.
type diffCaseJSON struct {
	Backend  Optional      `json:"backend"`
	Device   Optional      `json:"device"`
	Workload Optional      `json:"workload"`
	Params   sample.Params `json:"params"`
	Variant  Optional      `json:"variant"`
	Size     *uint64       `json:"size"`
}

func diffCaseOf(c sample.Case) diffCaseJSON {
	return diffCaseJSON{Optional(c.Backend), Optional(c.Device), Optional(c.Workload), sample.ParseParams(c.Params), Optional(c.Variant), NullIfZero(c.Size)}
}

type diffFailureJSON struct {
	diffCaseJSON
	State  diff.FailureState `json:"state"`
	Reason string            `json:"reason"`
}

type diffUnpairedJSON struct {
	diffCaseJSON
	Name   string   `json:"name"`
	Reason Optional `json:"reason"`
}

type diffLossJSON struct {
	Kind     diff.LossKind `json:"kind"`
	Backend  string        `json:"backend"`
	Device   Optional      `json:"device"`
	Workload Optional      `json:"workload"`
	Params   sample.Params `json:"params"`
	Variant  Optional      `json:"variant"`
	Sizes    []uint64      `json:"sizes"`
	Reason   Optional      `json:"reason"`
}

func diffLossOf(l diff.Loss) diffLossJSON {
	var first sample.Case
	if len(l.Series) > 0 {
		first = l.Series[0].Case
	}
	return diffLossJSON{l.Kind, l.Backend, Optional(l.Device.Device), Optional(l.Workload), sample.ParseParams(first.Params), Optional(first.Variant),
		lists.Map(l.Series, func(s *analyze.Series) uint64 { return s.Size }), Optional(l.Reason)}
}

type diffFactJSON struct {
	Backend  Optional `json:"backend"`
	Device   Optional `json:"device"`
	Workload Optional `json:"workload"`
	Name     string   `json:"name"`
	Old      Optional `json:"old"`
	New      Optional `json:"new"`
}

// DiffJSON writes the whole of a comparison for a script.
func DiffJSON(w io.Writer, d *diff.Result) error {
	runID := func(r *analyze.Run) string { return r.ID }
	unpaired := func(u diff.Unpaired) diffUnpairedJSON {
		return diffUnpairedJSON{diffCaseOf(u.Case), u.Name, Optional(u.Reason)}
	}
	return WriteJSON(w, diffDocument{
		Format: JSONFormat, Outcome: d.Outcome, Summary: view.DiffSummary(d), Threshold: Number(d.Options.Threshold), Paired: d.Paired,
		Allowance: diffAllowanceJSON{Number(d.Allowance.Lo), Number(d.Allowance.Hi), Number(d.Allowance.Shift), d.Allowance.Capped},
		Same:      diffSameJSON{sameJSON(d.Conditions.Kernel), sameJSON(d.Conditions.Driver), sameJSON(d.Conditions.Machine)},
		OldRuns:   lists.Map(d.Old.Pooled, runID), NewRuns: lists.Map(d.New.Pooled, runID),
		Changes: lists.Map(d.Changes, diffChangeOf), Decisions: lists.Map(d.Moves, diffMoveOf), Placements: lists.Map(d.Placements, diffPlacementOf),
		Failures: lists.Map(d.Failures, func(f diff.FailureChange) diffFailureJSON {
			return diffFailureJSON{diffCaseOf(f.Case), f.State, f.Reason}
		}),
		Lost:    lists.Map(d.Lost, diffLossOf),
		OnlyOld: lists.Map(d.OnlyOld, unpaired), OnlyNew: lists.Map(d.OnlyNew, unpaired),
		Facts: lists.Map(d.Facts, func(f diff.FactChange) diffFactJSON {
			return diffFactJSON{Optional(f.Backend), Optional(f.Device), Optional(f.Workload), f.Name, Optional(f.Old), Optional(f.New)}
		}),
		Warnings: warningTexts(d.Warnings),
	})
}

// DiffCSV writes a row for each series and clock that was compared.
func DiffCSV(w io.Writer, d *diff.Result) error {
	text, figure := textColumn, figureColumn
	table := newSheet(text("old_backend"), text("old_device"), text("new_backend"), text("new_device"),
		text("workload"), text("params"), text("variant"), figure("size"), text("name"), text("clock"),
		figure("old_ns"), figure("new_ns"), figure("change"), figure("lo"), figure("hi"), text("verdict"), text("gates"), figure("rounds_needed"))
	for _, c := range d.Changes {
		needed := ""
		if c.RoundsNeeded > 0 {
			needed = strconv.Itoa(c.RoundsNeeded)
		}
		table.add(c.Old.Backend, c.Old.Device, c.New.Backend, c.New.Device,
			c.New.Workload, c.New.Params, c.New.Variant, strconv.FormatUint(c.New.Size, 10), c.New.Name, string(c.Clock),
			exact(c.OldNs), exact(c.NewNs), exact(c.Change.Value), exact(c.Change.Lo), exact(c.Change.Hi),
			string(c.Verdict), strconv.FormatBool(c.Gates), needed)
	}
	return table.write(w)
}
