package verdict

import (
	"slices"

	"vkperf/analyze"
	"vkperf/collect/sample"
)

// HealthWorkloads must each have a result on every device that is checked.
var HealthWorkloads = []string{"fill-copy", "managed"}

// A Health is the outcome of checking that some devices work.
type Health struct {
	Speeds   []*analyze.Series // of each device and workload, at its largest size
	Faults   []Fault
	Failures []analyze.Failure
	Passed   bool
}

// A Fault is a reason, other than a failed case, for which a device does not pass.
type Fault struct {
	Kind     FaultKind
	Device   *analyze.Device
	Workload string // for NoResult
}

// A FaultKind names a fault.
type FaultKind string

// The kinds of fault.
const (
	NotAGPU  FaultKind = "not-a-gpu" // the device is software
	NoResult FaultKind = "no-result"
)

// CheckHealth judges a run of HealthWorkloads. A run with no GPU does not pass,
// nor does a software device unless it is allowed.
func CheckHealth(measured *analyze.Result, allowSoftware bool) Health {
	h := Health{Failures: measured.Failures}
	for _, d := range measured.Devices {
		if d.Backend == sample.BackendCPU {
			continue
		}
		if d.Software && !allowSoftware {
			h.Faults = append(h.Faults, Fault{Kind: NotAGPU, Device: d})
		}
		for _, workload := range HealthWorkloads {
			i := slices.IndexFunc(measured.Bandwidths, func(b *analyze.Bandwidth) bool {
				return analyze.TargetOf(b.Case) == d.Target && b.Workload == workload
			})
			if i < 0 {
				h.Faults = append(h.Faults, Fault{Kind: NoResult, Device: d, Workload: workload})
			} else {
				h.Speeds = append(h.Speeds, measured.Bandwidths[i].Largest)
			}
		}
	}
	h.Passed = len(h.Speeds) > 0 && len(h.Faults)+len(h.Failures) == 0
	return h
}
