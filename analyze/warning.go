package analyze

import (
	"slices"

	"vkperf/collect/sample/lists"
)

// A Warning is a doubt about the figure that holds it. It does not name that
// figure, so equal warnings can share a footnote.
type Warning struct {
	Kind    WarningKind
	Problem string // a clause, such as "times drift up 31% within a round"
	Remedy  string // what to do about it; may be empty
}

// String gives the problem and its remedy.
func (w Warning) String() string {
	if w.Remedy == "" {
		return w.Problem
	}
	return w.Problem + "; " + w.Remedy
}

// A WarningKind groups warnings that have one cause.
type WarningKind string

// The kinds of warning.
const (
	WarnInput            WarningKind = "input"             // the reader left something out, or facts conflict
	WarnIncomplete       WarningKind = "incomplete"        // a run never finished
	WarnOption           WarningKind = "option"            // an option applies to nothing
	WarnFewRounds        WarningKind = "few-rounds"        // too few for an interval
	WarnNoTimer          WarningKind = "no-timer"          // the device's clock gave nothing usable
	WarnTimerUnits       WarningKind = "timer-units"       // the device's clock disagrees with the host's
	WarnDroppedTimes     WarningKind = "dropped-times"     // some device times were impossible
	WarnResolution       WarningKind = "resolution"        // times are a few ticks of the host's clock
	WarnDeviceResolution WarningKind = "device-resolution" // or of the device's
	WarnFlat             WarningKind = "flat"              // time does not grow with size
	WarnCache            WarningKind = "cache"             // the largest size may fit a cache
	WarnDrift            WarningKind = "drift"             // times drift within or over rounds
	WarnScatter          WarningKind = "scatter"           // the samples of a round differ widely
	WarnThrottled        WarningKind = "throttled"         // the system slowed the device down
	WarnSoftware         WarningKind = "software"          // the device is a driver that runs on the CPU
	WarnUnverified       WarningKind = "unverified"        // nothing says that the output was right
	WarnReference        WarningKind = "reference"         // the baseline is only the reference
	WarnOutsideSizes     WarningKind = "outside-sizes"     // the deciding size was not measured
	WarnSparseSizes      WarningKind = "sparse-sizes"      // a figure is interpolated across a wide gap
	WarnCoresLose        WarningKind = "cores-lose"        // all cores are slower than one
	WarnFailedSizes      WarningKind = "failed-sizes"      // other cases of the same workload failed
	WarnUnused           WarningKind = "unused"            // no decision uses some rows
	WarnRuns             WarningKind = "runs"              // a verdict draws on several runs
	WarnLongBatch        WarningKind = "long-batch"        // one batch takes longer than a frame
	WarnAbovePeak        WarningKind = "above-peak"        // a kernel is faster than its device can be
	WarnNotPaced         WarningKind = "not-paced"         // the paced times are for another frame or rate
	WarnDeviceClock      WarningKind = "device-clock"      // a decision rests on the device's clock
	WarnLeftOut          WarningKind = "left-out"          // a budget lacks a member, or a pipeline's stage was tried on one side only
)

// AddWarnings appends those that the list does not yet hold.
func AddWarnings(list []Warning, more ...Warning) []Warning {
	for _, w := range more {
		if !slices.Contains(list, w) {
			list = append(list, w)
		}
	}
	return list
}

// OfDeviceClock reports whether the kind leaves host times, and so decisions, in no doubt.
func (k WarningKind) OfDeviceClock() bool {
	return k == WarnNoTimer || k == WarnTimerUnits || k == WarnDroppedTimes || k == WarnDeviceResolution
}

// HostWarnings leaves out the doubts that concern only the device's clock.
func (s *Series) HostWarnings() []Warning {
	return lists.Filter(s.Warnings, func(w Warning) bool { return !w.Kind.OfDeviceClock() })
}

// HasWarning reports whether any of the warnings is of the kind.
func HasWarning(warnings []Warning, kind WarningKind) bool {
	return slices.ContainsFunc(warnings, func(w Warning) bool { return w.Kind == kind })
}
