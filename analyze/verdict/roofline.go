package verdict

import (
	"cmp"
	"slices"

	"vkperf/analyze"
	"vkperf/analyze/stats"
	"vkperf/collect/sample"
)

// A Roofline holds a kernel against its device's peaks, back to back as near to its deciding size as was measured.
// A figure is NaN where a fact or a peak that it needs is missing.
type Roofline struct {
	Size                                 uint64
	Type                                 string  // of its operations
	Intensity                            float64 // operations a byte
	OpsPerSecond                         float64 // resident
	PeakOpsPerSecond, PeakBytesPerSecond float64

	// The parts of a batch's time, by the best ways.
	TransfersNs, FloorNs, KernelNs float64
	// The least that the kernel's part could be, at each peak.
	MemoryNs, ArithmeticNs float64

	Limit         Limit // of the round trip, or of the resident kernel where there is none
	ResidentLimit Limit
	OfRoof        float64 // the greater of MemoryNs and ArithmeticNs, over KernelNs: 1 is as fast as the device can go
}

// A Limit is what takes the most of a batch's time. It is empty where that is not known.
type Limit string

// The limits.
const (
	ByFloor      Limit = "floor"
	ByTransfers  Limit = "transfers"
	ByMemory     Limit = "memory"
	ByArithmetic Limit = "arithmetic"
)

// roofline is nil for a kernel that was not timed resident.
func (r *Result) roofline(k *Kernel) *Roofline {
	resident := k.Curve(sample.Resident)
	if resident == nil {
		return nil
	}
	size := resident.Nearest(k.Size)
	c, residentNs := resident.Closest(size).Case, resident.TimeAt(size).Value
	ops, bytes := float64(size)*r.Facts.Positive(c, sample.FactOperations), float64(size)*r.Facts.Positive(c, sample.FactBytesPerUnit)
	roof := &Roofline{
		Size: size, Type: cmp.Or(r.Facts.Value(c, sample.FactOperationType), analyze.DefaultNumberType), Intensity: ops / bytes, OpsPerSecond: ops * 1e9 / residentNs,
		PeakOpsPerSecond: nan, PeakBytesPerSecond: nan, TransfersNs: nan, FloorNs: resident.Amortise(nil).FixedNs,
	}
	// A peak from sizes too small to fill the device is too low.
	if peak := r.PeakArithmetic(analyze.TargetOf(c), roof.Type); peak != nil && peak.Largest().Timing(peak.Clock).Value >= fillingNs {
		roof.PeakOpsPerSecond = peak.OpsPerSecond.Value
	}
	if peak := r.PeakBandwidth(analyze.TargetOf(c)); peak != nil && !peak.MayBeCache() {
		roof.PeakBytesPerSecond = max(peak.Largest.BytesPerSecond.Value, stats.OrElse(peak.OnDevice, 0))
	}
	if k.Floor != nil {
		roof.FloorNs = k.Floor.NoopNs.Value
	}
	if trip := k.Curve(sample.Roundtrip); trip != nil && trip.Covers(size) {
		roof.TransfersNs = max(trip.TimeAt(size).Value-residentNs, 0)
	}
	roof.KernelNs = max(residentNs-stats.OrElse(roof.FloorNs, 0), 0)
	roof.MemoryNs, roof.ArithmeticNs = bytes*1e9/roof.PeakBytesPerSecond, ops*1e9/roof.PeakOpsPerSecond
	roof.OfRoof = max(roof.MemoryNs, roof.ArithmeticNs) / roof.KernelNs
	roof.ResidentLimit = roof.residentLimit()
	roof.Limit = roof.ResidentLimit
	if roof.TransfersNs > max(roof.KernelNs, stats.OrElse(roof.FloorNs, 0)) {
		roof.Limit = ByTransfers
	}
	return roof
}

// residentLimit names memory or arithmetic from one peak alone only where that explains most of the kernel's time.
func (roof *Roofline) residentLimit() Limit {
	switch {
	case roof.FloorNs > roof.KernelNs:
		return ByFloor
	case roof.MemoryNs >= stats.OrElse(roof.ArithmeticNs, roof.KernelNs/2):
		return ByMemory
	case roof.ArithmeticNs >= stats.OrElse(roof.MemoryNs, roof.KernelNs/2):
		return ByArithmetic
	}
	return ""
}

const (
	fillingNs    = 1e5       // arithmetic that lasts this long has filled the device
	peakSlack    = 1.2       // a kernel that only reads can beat a copy by about this much
	largestCache = 128 << 20 // bytes
)

// exceedsPeak reports whether the resident kernel does more operations a second than the device's peak, or
// moves more bytes at a size that no cache could hold.
func (r *Result) exceedsPeak(k *Kernel) bool {
	roof := k.Roofline
	return roof != nil && slices.ContainsFunc(k.GPU[0].Series, func(s *analyze.Series) bool {
		bytes := s.BytesPerSecond.Value * s.Host.Value / 1e9
		return s.BytesPerSecond.Value > peakSlack*roof.PeakBytesPerSecond && bytes > largestCache ||
			s.Rate.Value*r.Facts.Positive(s.Case, sample.FactOperations) > peakSlack*roof.PeakOpsPerSecond
	})
}
