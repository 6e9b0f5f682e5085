// Package convert makes one run of samples from other tools' timings, and from what the user says of them.
package convert

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"vkperf/collect/sample"
	"vkperf/collect/sample/foreign"
	"vkperf/collect/sample/lists"
)

// ErrNoMatch is about a rule that chose nothing.
var ErrNoMatch = errors.New("matches no series, or only those that another --as takes")

// BackendUnknown is the back end of a GPU whose API neither the file nor the user names.
const BackendUnknown = "gpu"

// A Clock is what timed the GPU.
type Clock string

// The clocks. With none, manual time is taken as the device's, and any other single time as the host's.
const (
	HostClock   Clock = "host"
	DeviceClock Clock = "device"
)

// Options are what the files may not say. Only Rules is required.
type Options struct {
	Rules           []Rule
	Workload        string
	Backend, Device string  // of the GPU
	UnitNs          float64 // of the times that have no unit
	Clock           Clock   // of the GPU's times, where a file does not say
	SeparateRuns    bool    // each file is another process, and so a round
	Version         string  // of vkperf
}

// A Choice is a series, and what it became.
type Choice struct {
	File          *foreign.File
	Series        *foreign.Series
	Case          sample.Case // with no size
	TimedByDevice bool

	rule           Rule
	span           span
	implementation string         // its name, without the size and the arguments
	job            string         // what is left of that without the pattern
	arguments      []foreign.Part // that become params
	params         sample.Params
}

func (c *Choice) onCPU() bool {
	return c.Case.Variant == sample.OneCore || c.Case.Variant == sample.AllCores
}

// A Result is the run, and how it came about.
type Result struct {
	Set     sample.Set
	Choices []*Choice
	Rounds  int      // the fewest that a series has
	Notes   []string // what was left out or assumed
}

// Convert makes the run.
func Convert(files []*foreign.File, options Options) (*Result, error) {
	choices, leftOut, err := choose(files, options.Rules)
	if err != nil {
		return nil, err
	}
	if err := checkReadable(choices, options); err != nil {
		return nil, err
	}
	result := &Result{Choices: choices}
	for _, f := range files {
		result.Notes = append(result.Notes, f.Notes...)
	}
	if len(leftOut) > 0 {
		result.Notes = append(result.Notes, "no --as matches these, so they are left out: "+listed(lists.Distinct(lists.Map(leftOut, (*foreign.Series).Title))))
	}
	splitNames(choices)
	nameWorkloads(choices, options.Workload)
	for _, same := range lists.GroupBy(choices, func(c *Choice) string { return c.Case.Workload }) {
		notes, err := setParams(same)
		if err != nil {
			return nil, err
		}
		result.Notes = append(result.Notes, notes...)
	}
	run := runID(files, options)
	for _, c := range choices {
		c.Case.Run, c.Case.Backend, c.Case.Device = run, sample.BackendCPU, c.File.CPU
		if !c.onCPU() {
			c.Case.Backend, c.Case.Device = cmp.Or(options.Backend, c.File.Backend, BackendUnknown), cmp.Or(c.Series.Device, options.Device)
		}
	}
	result.addRunFacts(sample.Case{Run: run}, files, options.Version)
	for _, same := range lists.GroupBy(choices, func(c *Choice) sample.Case { return c.Case }) {
		if err := result.addCurve(same, options); err != nil {
			return nil, err
		}
	}
	if len(result.Set.Series) == 0 && !result.HasFailures() {
		return nil, errors.New("the chosen series have no times: each was skipped, or has a time or a size of 0")
	}
	result.Notes = lists.Distinct(result.Notes)
	return result, nil
}

// checkReadable asks for what the chosen series lack.
func checkReadable(choices []*Choice, options Options) error {
	for _, c := range choices {
		if c.Series.Err != nil {
			return c.Series.Err
		}
		if options.UnitNs == 0 && c.Series.LacksUnit() {
			return fmt.Errorf("%s does not say what unit %s is in; give --unit s, ms, us or ns", c.File.Name, c.Series.Name)
		}
	}
	if !options.SeparateRuns {
		return nil
	}
	for _, same := range lists.GroupBy(choices, func(c *Choice) [sha256.Size]byte { return c.File.Digest }) {
		if at := slices.IndexFunc(same, func(c *Choice) bool { return c.File != same[0].File }); at >= 0 {
			return fmt.Errorf("%s and %s are the same, so they are not separate runs; leave one out", same[0].File.Name, same[at].File.Name)
		}
	}
	return nil
}

// runID is the same whenever the same files are imported in the same way.
func runID(files []*foreign.File, options Options) string {
	all := fmt.Append(nil, options)
	for _, f := range files {
		all = append(all, f.Digest[:]...)
	}
	digest := sha256.Sum256(all)
	return fmt.Sprintf("i%x", digest[:4])
}

func (r *Result) addRunFacts(run sample.Case, files []*foreign.File, version string) {
	r.addFact(run, sample.FactFormat, strconv.Itoa(sample.Format))
	r.addFact(run, sample.FactVersion, version)
	r.addFact(run, sample.FactLabel, "imported from "+listed(lists.Distinct(lists.Map(files, func(f *foreign.File) string { return filepath.Base(f.Name) }))))
	r.addFact(run, sample.FactImported, strings.Join(lists.Distinct(lists.Map(files, func(f *foreign.File) string { return string(f.Format) })), "; "))
	for _, same := range lists.GroupBy(r.Choices, func(c *Choice) string { return c.Case.Workload }) {
		workload := sample.Case{Run: run.Run, Workload: same[0].Case.Workload}
		r.addFact(workload, sample.FactUnit, same[0].File.SizeUnit)
		onCPU := lists.Filter(same, (*Choice).onCPU)
		r.addFact(workload, sample.FactBaseline, listed(lists.Distinct(lists.Map(onCPU, func(c *Choice) string { return c.implementation }))))
		// A benchmark's own param must not be taken for one of collect's ways of running.
		ways := []string{sample.ParamChunks, sample.ParamFPS, sample.ParamLaunch, sample.ParamMemory, sample.ParamWait}
		own := slices.DeleteFunc(ways, func(way string) bool {
			return !slices.ContainsFunc(same, func(c *Choice) bool { return c.params[way] != "" })
		})
		r.addFact(workload, sample.FactOwnParams, strings.Join(own, " "))
	}
}

// addFact leaves out one that has no value.
func (r *Result) addFact(c sample.Case, name, value string) {
	if value != "" {
		r.Set.Facts = append(r.Set.Facts, sample.Fact{Case: c, Name: name, Value: value})
	}
}

// HasFailures reports whether a benchmark failed, or gave a wrong output.
func (r *Result) HasFailures() bool {
	return slices.ContainsFunc(r.Set.Facts, func(f sample.Fact) bool {
		return f.Name == sample.FactError || f.Name == sample.FactVerified && f.Value == sample.VerifiedFailed
	})
}
