package convert

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"vkperf/collect/sample"
	"vkperf/collect/sample/foreign"
	"vkperf/collect/sample/lists"
)

// maxSampleNs is the sample file's limit on a time.
const maxSampleNs = 1e18

// An outcome is what the files say of one case.
type outcome struct {
	points         []sample.Point
	timedByDevice  bool
	checks         map[string]bool // the values of Timing.Verified that occur
	error, skipped string
}

// addCurve writes the series that became one case at every size. There are several where it is in several files.
func (r *Result) addCurve(choices []*Choice, options Options) error {
	byFile := lists.GroupBy(choices, func(c *Choice) *foreign.File { return c.File })
	bySize := map[uint64]*outcome{}
	for i, same := range byFile {
		if names := lists.Distinct(lists.Map(same, func(c *Choice) string { return strings.ToLower(c.Series.Name) })); len(names) > 1 {
			return fmt.Errorf("%s: %s would become one series; choose one of them with a longer pattern", same[0].File.Name, listed(names))
		}
		round := int32(1)
		if options.SeparateRuns {
			round += int32(i)
		}
		for _, c := range same {
			if err := r.gather(c, round, options, bySize); err != nil {
				return err
			}
		}
	}
	rounds := len(byFile)
	if !options.SeparateRuns && rounds > 1 {
		rounds = 1
		r.Notes = append(r.Notes, "a series that is in several files is pooled as one round; if each file is a run of its own, add --separate-runs")
	}
	r.Rounds = min(cmp.Or(r.Rounds, rounds), rounds)

	c := choices[0].Case
	for _, size := range slices.Sorted(maps.Keys(bySize)) {
		c.Size = size
		r.addCase(c, bySize[size], choices[0])
	}
	return nil
}

func (r *Result) gather(c *Choice, round int32, options Options, bySize map[uint64]*outcome) error {
	for _, t := range c.Series.Timings {
		if t.Size == 0 {
			r.Notes = append(r.Notes, "a size of 0 has no rate, and is left out")
			continue
		}
		o := bySize[t.Size]
		if o == nil {
			o = &outcome{checks: map[string]bool{}}
			bySize[t.Size] = o
		}
		o.checks[t.Verified], o.error, o.skipped = true, cmp.Or(o.error, t.Error), cmp.Or(o.skipped, t.Skipped)
		if t.Error != "" || t.Skipped != "" {
			continue
		}
		if options.UnitNs != 0 && t.UnitNs != 0 && t.UnitNs != options.UnitNs {
			r.Notes = append(r.Notes, "--unit does not apply to the times that have a unit of their own")
		}
		p, timedByDevice := c.point(t, options)
		if p.HostNs < 0 || p.HostNs > maxSampleNs || p.DeviceNs < 0 || p.DeviceNs > maxSampleNs {
			return fmt.Errorf("%s: the time of %s at size %d is negative, or above the limit of 10^18 ns", c.File.Name, c.Series.Name, t.Size)
		}
		if p.HostNs == 0 || math.IsNaN(p.HostNs) {
			o.skipped = cmp.Or(o.skipped, "its time is missing, or was printed as 0")
			r.Notes = append(r.Notes, fmt.Sprintf("%s has a time that is missing or 0, which is left out", c.Series.Title()))
			continue
		}
		p.Round = round
		o.points, o.timedByDevice = append(o.points, p), o.timedByDevice || timedByDevice
		c.TimedByDevice = c.TimedByDevice || timedByDevice
	}
	return nil
}

// point makes one sample of a mean. Where the device's clock gave the only time, that
// stands as the host's too, and timedByDevice is true.
func (c *Choice) point(t *foreign.Timing, options Options) (p sample.Point, timedByDevice bool) {
	reps := t.Reps
	if reps == 0 || reps > math.MaxUint32 {
		reps = 1
	}
	total := func(mean float64) float64 {
		return math.Round(mean*cmp.Or(t.UnitNs, options.UnitNs)*float64(reps)*1e3) / 1e3 // without binary fractions' noise
	}
	p = sample.Point{Reps: uint32(reps), AtUs: math.NaN(), HostNs: total(t.Host), DeviceNs: total(t.Device)}
	switch {
	case c.onCPU():
		p.DeviceNs = math.NaN()
	case math.IsNaN(p.HostNs):
		p.HostNs, timedByDevice = p.DeviceNs, true
	case math.IsNaN(p.DeviceNs) && (options.Clock == DeviceClock || t.Manual && options.Clock != HostClock):
		p.DeviceNs, timedByDevice = p.HostNs, true
	}
	return p, timedByDevice
}

func (r *Result) addCase(c sample.Case, o *outcome, from *Choice) {
	r.addFact(c, sample.FactSource, from.Series.Name)
	r.addFact(c, sample.FactError, o.error)
	switch {
	case from.onCPU(): // a file's checks are of the GPU's output, against the CPU's
	case o.checks[sample.VerifiedFailed]:
		r.addFact(c, sample.FactVerified, sample.VerifiedFailed)
	case o.checks[sample.VerifiedOK]:
		r.addFact(c, sample.FactVerified, sample.VerifiedOK)
	}
	if o.timedByDevice {
		r.addFact(c, sample.FactTimedBy, sample.TimedByDevice)
	}
	if len(o.points) > 0 {
		r.Set.Series = append(r.Set.Series, sample.Series{Case: c, Points: o.points})
	} else if o.error == "" {
		r.addFact(c, sample.FactSkipped, o.skipped)
	}
}
