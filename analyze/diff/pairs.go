package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"vkperf/analyze"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

// pairDevices matches devices by name; then the only one of its kind on each
// side of a back end; then, where options picked them, the only GPU of each
// side. Software is never matched with hardware.
func (d *Result) pairDevices() {
	type kind struct {
		backend, name string
		cpu, software bool
	}
	kindOf := func(dev *analyze.Device) kind {
		return kind{cpu: dev.Backend == sample.BackendCPU, software: dev.Software}
	}
	inBackend := func(dev *analyze.Device) kind { k := kindOf(dev); k.backend = dev.Backend; return k }
	byName := func(dev *analyze.Device) kind { k := inBackend(dev); k.name = dev.Device; return k }
	passes := []func(*analyze.Device) kind{byName, inBackend}
	if d.Old.pickedOn || d.New.pickedOn {
		passes = append(passes, kindOf)
	}
	for _, key := range passes {
		news := map[kind][]*analyze.Device{}
		for _, dev := range d.New.Devices {
			news[key(dev)] = append(news[key(dev)], dev)
		}
		for _, olds := range lists.GroupBy(d.Old.Devices, key) {
			if same := news[key(olds[0])]; len(olds) == 1 && len(same) == 1 {
				d.pair(olds[0], same[0])
			}
		}
	}
}

func (d *Result) pair(before, after *analyze.Device) {
	_, oldTaken := d.Old.partners[before.Target]
	_, newTaken := d.New.partners[after.Target]
	if !oldTaken && !newTaken {
		d.Old.partners[before.Target], d.New.partners[after.Target] = after.Target, before.Target
		d.Pairs = append(d.Pairs, DevicePair{before, after})
		if before.Backend == after.Backend && before.Device != after.Device && !d.Old.pickedOn && !d.New.pickedOn {
			problem := fmt.Sprintf("%s is held against %s, as the only device of its back end on each side", before.Name(), after.Name())
			d.Warnings = append(d.Warnings, analyze.Warning{Kind: analyze.WarnInput, Problem: problem})
		}
	}
}

// insteadOf says what the side has where the other has a device with no partner.
func (s *Side) insteadOf(lost *analyze.Device) string {
	var names []string
	for _, d := range s.Devices {
		if _, paired := s.partners[d.Target]; paired || d.Backend == sample.BackendCPU {
			continue
		}
		if d.Software {
			names = append(names, d.Name()+" (software)")
		} else {
			names = append(names, d.Name())
		}
	}
	if len(names) == 0 || lost.Backend == sample.BackendCPU {
		return ""
	}
	return fmt.Sprintf("the %s side has %s instead", s.name, strings.Join(names, " and "))
}

// A slot is a series, whatever way it ran in. Scouting may fill it with another way in each run.
type slot struct {
	sample.Case // with the workload's own params
	name        string
	fps         float64
}

func slotOf(s *analyze.Series) slot {
	c := s.Case
	c.Params, c.Variant = s.OwnParams, analyze.StandardVariant(c.Variant)
	if s.Placement != "" && s.Variant != sample.Steps { // which placements are run is scouted too
		c.Params = ""
	}
	return slot{c, s.Name, s.FPS}
}

// slotOf keeps the ways apart where the sides took turns, since both then ran in the same ones.
func (d *Result) slotOf(s *analyze.Series) slot {
	key := slotOf(s)
	if d.Paired {
		key.Params = s.Params
	}
	return key
}

// pairSeries holds each series against that of the same case, and the best way of each slot against
// the other side's best. It lists the series of the slots that only one side has.
func (d *Result) pairSeries() {
	compared := func(s *analyze.Series) bool { return d.Old.compares(s.Backend) && d.New.compares(s.Backend) }
	olds, news := lists.Filter(d.Old.Series, compared), lists.Filter(d.New.Series, compared)
	unpaired := map[slot][]*analyze.Series{}
	for _, s := range news {
		unpaired[d.slotOf(s)] = append(unpaired[d.slotOf(s)], s)
	}
	for _, before := range lists.GroupBy(olds, d.slotOf) {
		now := d.slotOf(before[0])
		now.Case = d.Old.across(now.Case)
		if _, paired := d.Old.partners[analyze.TargetOf(before[0].Case)]; paired && unpaired[now] != nil {
			d.pairWays(before, unpaired[now])
			delete(unpaired, now)
			continue
		}
		for _, s := range before {
			d.OnlyOld = append(d.OnlyOld, Unpaired{s, d.New.whyNot(d.Old.across(s.Case))})
		}
	}
	for _, s := range news {
		if unpaired[d.slotOf(s)] != nil {
			d.OnlyNew = append(d.OnlyNew, Unpaired{s, d.Old.whyNot(d.New.across(s.Case))})
		}
	}
}

// pairWays compares the series of one slot: each way with the same way, and the best with the best.
// A plain GPU case that the new side lacks is lost, unless it is paced or mixed: scouting never drops one.
func (d *Result) pairWays(olds, news []*analyze.Series) {
	if olds[0].Placement != "" && olds[0].Variant != sample.Steps { // only the placement that would be built counts
		d.addChange(slices.MinFunc(olds, analyze.BySizeAndSpeed), slices.MinFunc(news, analyze.BySizeAndSpeed), analyze.HostClock)
		return
	}
	hasPlain := slices.ContainsFunc(news, func(s *analyze.Series) bool { return s.Way.Plain() })
	for _, before := range olds {
		if before.Way.Plain() && !hasPlain && before.FPS == 0 && isGPUCase(before) {
			d.OnlyOld = append(d.OnlyOld, Unpaired{before, cmp.Or(d.New.whyNot(d.Old.across(before.Case)), "it ran only in other ways than the plain one")})
		}
		for _, after := range news {
			if before.Params == after.Params {
				d.addChange(before, after, analyze.HostClock)
				d.addChange(before, after, analyze.DeviceClock)
			}
		}
	}
	// Two ways have different sections, and their device times cover different work.
	before, after := slices.MinFunc(olds, analyze.BySizeAndSpeed), slices.MinFunc(news, analyze.BySizeAndSpeed)
	if before.Params != after.Params && after.Name == "" {
		d.addChange(before, after, analyze.HostClock)
	}
}

func (d *Result) addChange(before, after *analyze.Series, clock analyze.Clock) {
	oldNs, newNs := before.Timing(clock).Value, after.Timing(clock).Value
	switch {
	case oldNs > 0 && newNs > 0:
		d.Changes = append(d.Changes, Change{Old: before, New: after, Clock: clock, OldNs: oldNs, NewNs: newNs})
	case (oldNs > 0 || newNs > 0) && after.Name == "":
		problem := fmt.Sprintf("some %s times of %s are missing or 0 on one side, and were not compared", clock, d.New.device(analyze.TargetOf(after.Case)).Name())
		d.Warnings = analyze.AddWarnings(d.Warnings, analyze.Warning{Kind: analyze.WarnNoTimer, Problem: problem, Remedy: "run analyze on each side to see why"})
	}
}
