// Package data writes what the analysis decided for scripts and spreadsheets, as JSON and CSV.
package data

import (
	"io"

	"vkperf/analyze"
	"vkperf/analyze/verdict"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
	"vkperf/report/view"
)

// JSONFormat is the version of the JSON documents. Keys may be added within a version.
const JSONFormat = 1

// JSON writes a result for scripts. docs/analyze.md lists the keys.
func JSON(w io.Writer, r *verdict.Result) error {
	names := view.ShortNames(r)
	var decisions []*verdict.Decision
	var routes []verdict.Route
	for _, k := range r.Kernels {
		routes = append(routes, k.Routes()...)
		decisions = append(decisions, k.Decisions...)
	}
	return WriteJSON(w, struct {
		Format          int                  `json:"format"`
		Frame           string               `json:"frame"`
		FPS             Number               `json:"fps"`
		Runs            []jsonRun            `json:"runs"`
		Devices         []jsonDevice         `json:"devices"`
		Series          []jsonSeries         `json:"series"`
		Floors          []jsonFloor          `json:"floors"`
		Bandwidths      []jsonBandwidth      `json:"bandwidths"`
		Arithmetic      []jsonArithmetic     `json:"arithmetic"`
		Sections        []jsonTree           `json:"sections"`
		Decisions       []jsonDecision       `json:"decisions"`
		Routes          []jsonRoute          `json:"routes"`
		Paced           []jsonPaced          `json:"paced"`
		Recommendations []jsonRecommendation `json:"recommendations"`
		Budgets         []jsonBudget         `json:"budgets"`
		Searches        []jsonSearch         `json:"searches"`
		Pipelines       []jsonPipeline       `json:"pipelines"`
		Failures        []jsonFailure        `json:"failures"`
		Skipped         []jsonSkip           `json:"skipped"`
		Warnings        []string             `json:"warnings"`
	}{
		JSONFormat, r.Options.Frame.String(), Number(r.Options.FPS),
		lists.Map(r.Runs, runJSON), lists.Map(r.Devices, func(d *analyze.Device) jsonDevice { return deviceJSON(d, names[d.Target]) }), lists.Map(r.Series, seriesJSON), lists.Map(r.Floors, func(f *analyze.Floor) jsonFloor { return floorJSON(f, r.Options.UnitCostNs) }),
		lists.Map(r.Bandwidths, bandwidthJSON), lists.Map(r.Arithmetic, arithmeticJSON), lists.Map(r.Trees, treeJSON), lists.Map(decisions, decisionJSON),
		lists.Map(routes, routeJSON), lists.Map(r.Paced, pacedJSON),
		lists.Map(r.Kernels, func(k *verdict.Kernel) jsonRecommendation { return recommendationJSON(r, k) }),
		lists.Map(r.Budgets, budgetJSON), lists.Map(r.Tunings, searchJSON), lists.Map(r.Pipelines, pipelineJSON), lists.Map(r.Failures, failureJSON), lists.Map(r.Skips, skipJSON),
		view.WarningTexts(r),
	})
}

type jsonTarget struct {
	Run     string `json:"run"`
	Backend string `json:"backend"`
	Device  string `json:"device"`
}

type jsonKernel struct {
	jsonTarget
	Workload string        `json:"workload"`
	Params   sample.Params `json:"params"`
}

type jsonCase struct {
	jsonKernel
	Variant string  `json:"variant"`
	Size    *uint64 `json:"size"`
}

func caseJSON(c sample.Case) jsonCase {
	return jsonCase{jsonKernel{jsonTarget(analyze.TargetOf(c)), c.Workload, sample.ParseParams(c.Params)}, c.Variant, NullIfZero(c.Size)}
}

type jsonRun struct {
	Run        string   `json:"run"`
	Label      Optional `json:"label"`
	Command    Optional `json:"command"`
	Version    Optional `json:"version"`
	Started    Optional `json:"started"`
	Finished   Optional `json:"finished"`
	Incomplete bool     `json:"incomplete"`
}

func runJSON(r *analyze.Run) jsonRun {
	return jsonRun{r.ID, Optional(r.Label), Optional(r.Command), Optional(r.Version), Optional(r.Started), Optional(r.Finished), r.Incomplete}
}

type jsonDevice struct {
	jsonTarget
	ShortName string            `json:"short_name"`
	Software  bool              `json:"software"`
	Facts     map[string]string `json:"facts"`
}

func deviceJSON(d *analyze.Device, shortName string) jsonDevice {
	return jsonDevice{jsonTarget(d.Target), shortName, d.Software, byName(d.Facts)}
}

func byName(facts []analyze.NamedValue) map[string]string {
	values := make(map[string]string, len(facts))
	for _, fact := range facts {
		values[fact.Name] = fact.Value
	}
	return values
}

type jsonSeries struct {
	jsonCase
	Name      string      `json:"name"`
	Unit      string      `json:"unit"`
	Rounds    int         `json:"rounds"`
	Samples   int         `json:"samples"`
	Verified  bool        `json:"verified"`
	Software  bool        `json:"software"`
	HostNs    *jsonTiming `json:"host_ns"`
	DeviceNs  *jsonTiming `json:"device_ns"`
	Rate      Number      `json:"rate"`
	NsPerUnit Number      `json:"ns_per_unit"`
	BytesPerS Number      `json:"bytes_per_s"`
	Warnings  []string    `json:"warnings"`
}

func seriesJSON(s *analyze.Series) jsonSeries {
	return jsonSeries{
		caseJSON(s.Case), s.Name, s.Unit, s.Rounds, s.Samples, s.Verified, s.Software, timingJSON(s.Host), timingJSON(s.GPU),
		Number(s.Rate.Value), Number(1e9 / s.Rate.Value), Number(s.BytesPerSecond.Value), warningTexts(s.Warnings),
	}
}

type jsonTiming struct {
	Median Number `json:"median"`
	Lo     Number `json:"lo"`
	Hi     Number `json:"hi"`
	Min    Number `json:"min"`
	Mean   Number `json:"mean"`
	P99    Number `json:"p99"`
	Max    Number `json:"max"`
}

func timingJSON(t analyze.Timing) *jsonTiming {
	if !t.Known() {
		return nil
	}
	return &jsonTiming{Number(t.Value), Number(t.Lo), Number(t.Hi), Number(t.Min), Number(t.Mean), Number(t.P99), Number(t.Max)}
}

type jsonFloor struct {
	jsonTarget
	Wait                 string        `json:"wait"`
	Params               sample.Params `json:"params"`
	Lowest               bool          `json:"lowest"`
	EmptyNs              Number        `json:"empty_ns"`
	NoopNs               Number        `json:"noop_ns"`
	NoopLoNs             Number        `json:"noop_lo_ns"`
	NoopHiNs             Number        `json:"noop_hi_ns"`
	DeltaNs              Number        `json:"delta_ns"`
	PerDispatchNs        Number        `json:"per_dispatch_ns"`
	PerDispatchBarrierNs Number        `json:"per_dispatch_barrier_ns"`
	jsonAmortise
}

type jsonAmortise struct {
	Half  Number `json:"amortise_half"`
	Tenth Number `json:"amortise_tenth"`
}

func amortiseJSON(a analyze.Amortise) jsonAmortise {
	return jsonAmortise{Number(a.Half), Number(a.Tenth)}
}

func floorJSON(f *analyze.Floor, unitCostNs float64) jsonFloor {
	return jsonFloor{
		jsonTarget(f.Target), f.Wait, sample.ParseParams(f.Params), f.Lowest,
		Number(f.EmptyNs.Value), Number(f.NoopNs.Value), Number(f.NoopNs.Lo), Number(f.NoopNs.Hi),
		Number(f.DeltaNs), Number(f.PerDispatchNs), Number(f.PerDispatchBarrierNs), amortiseJSON(f.Amortise(unitCostNs)),
	}
}

type jsonBandwidth struct {
	jsonCase
	Path        string `json:"path"`
	BytesPerS   Number `json:"bytes_per_s"`
	BytesPerSLo Number `json:"bytes_per_s_lo"`
	BytesPerSHi Number `json:"bytes_per_s_hi"`
	OnDevice    Number `json:"device_bytes_per_s"`
	Peak        bool   `json:"peak"`
}

func bandwidthJSON(b *analyze.Bandwidth) jsonBandwidth {
	speed := b.Largest.BytesPerSecond
	return jsonBandwidth{caseJSON(b.Largest.Case), b.Path, Number(speed.Value), Number(speed.Lo), Number(speed.Hi), Number(b.OnDevice), b.Peak}
}

type jsonTree struct {
	jsonCase
	Children []jsonSection `json:"children"`
}

func treeJSON(t *analyze.Tree) jsonTree {
	return jsonTree{caseJSON(t.Case), lists.Map(t.Sections, sectionJSON)}
}

type jsonSection struct {
	Path     string        `json:"path"`
	HostNs   Number        `json:"host_ns"`
	DeviceNs Number        `json:"device_ns"`
	RecordNs Number        `json:"record_ns"`
	Share    Number        `json:"share"`
	Children []jsonSection `json:"children"`
}

func sectionJSON(s *analyze.Section) jsonSection {
	return jsonSection{s.Path, Number(s.HostNs), Number(s.DeviceNs), Number(s.RecordNs), Number(s.Share), lists.Map(s.Children, sectionJSON)}
}

type jsonSkip struct {
	jsonCase
	Reason string `json:"reason"`
}

func skipJSON(s analyze.Skip) jsonSkip { return jsonSkip{caseJSON(s.Case), s.Reason} }

type jsonFailure struct {
	jsonSkip
	WrongResult bool `json:"wrong_result"`
}

func failureJSON(f analyze.Failure) jsonFailure {
	return jsonFailure{jsonSkip{caseJSON(f.Case), f.Reason}, f.Wrong}
}
