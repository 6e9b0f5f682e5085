package verdict

import (
	"testing"

	"vkperf/analyze"
	"vkperf/analyze/analyzetest"
	"vkperf/collect/sample"
)

func TestHeadroom(t *testing.T) {
	for cpuNs, speedup := range map[float64]float64{40e3: nan, 75e3: 4} {
		lab := analyzetest.NewLab(1)
		lab.Time(withParams(lab.GPU(analyze.Dispatch, sample.Noop), "wait=idle"), 1, "", 10e3)
		lab.Line(lab.GPU("k", sample.Resident), 110e3, 0, 1000)
		lab.Line(lab.GPU("k", sample.Roundtrip), 150e3, 0, 1000)
		lab.Line(lab.CPU("k", sample.OneCore), cpuNs, 0, 1000)
		all := onlyKernel(t, lab, Options{}).Recommendation.Headroom
		checkNear(t, "the floor and the transfers", all[0].IdealNs, 50e3, exact)
		checkNear(t, "with transfers", all[0].Speedup, speedup, exact)
		checkNear(t, "resident", all[1].Speedup, 100e3/(cpuNs-10e3), exact)
		if all[0].CanWin != (speedup > 0) {
			t.Errorf("got %+v", all)
		}
	}
}

func TestARateAboveThePeakIsUnsure(t *testing.T) {
	for size, doubted := range map[uint64]bool{1 << 16: false, 1 << 24: true} {
		lab := analyzetest.NewLab(1)
		lab.Fact(sample.Case{Workload: "copy"}, sample.FactKind, sample.KindBandwidth, sample.FactBytesPerUnit, "2")
		lab.Fact(sample.Case{Workload: "k"}, sample.FactBytesPerUnit, "100")
		lab.Line(lab.GPU("copy", sample.Resident), 0, 0.01, 1<<30) // 200 GB/s
		lab.Line(lab.GPU("k", sample.Resident), 0, 0.2, size)      // 500 GB/s
		lab.Line(lab.CPU("k", sample.OneCore), 0, 10, size)
		if k := onlyKernel(t, lab, Options{}); doubts(k, DoubtAbovePeak) != doubted || (k.Recommendation.Advice == Unsure) != doubted {
			t.Errorf("at %d: %v", size, k.Recommendation.Doubts)
		}
	}
}

func TestWhatLimitsAKernel(t *testing.T) {
	// The device has a floor of 10 µs, and peaks of 100 bytes and 1,000 operations a ns.
	for name, c := range map[string]struct {
		ops                   string
		kernelNs, transfersNs float64
		limit, resident       Limit
		abovePeak             bool
	}{
		"floor":                  {"100", 4e3, 1e3, ByFloor, ByFloor, false},
		"transfers":              {"100", 40e3, 90e3, ByTransfers, ByMemory, false},
		"memory":                 {"100", 40e3, 1e3, ByMemory, ByMemory, false},
		"arithmetic":             {"20000", 40e3, 1e3, ByArithmetic, ByArithmetic, false},
		"no count of operations": {"", 40e3, 1e3, "", "", false},
		"impossible":             {"100000", 40e3, 1e3, ByArithmetic, ByArithmetic, true},
	} {
		lab := analyzetest.NewLab(1)
		lab.Fact(sample.Case{Workload: "copy"}, sample.FactKind, sample.KindBandwidth, sample.FactBytesPerUnit, "2")
		lab.Fact(sample.Case{Workload: "compute"}, sample.FactKind, sample.KindCompute)
		lab.Fact(sample.Case{Workload: "k"}, sample.FactBytesPerUnit, "100", sample.FactOperations, c.ops)
		lab.Time(lab.GPU(analyze.Dispatch, sample.Noop), 1, "", 10e3)
		lab.Line(lab.GPU("copy", sample.Resident), 0, 0.02, 1<<30)
		lab.Line(withParams(lab.GPU("compute", sample.Resident), "type=fp32"), 10e3, 0.001, 1<<20, 1<<38)
		lab.Line(withParams(lab.GPU("compute", sample.Resident), "type=fp64"), 10e3, 0.1, 1<<20, 1<<38)
		lab.Line(lab.GPU("k", sample.Resident), 10e3+c.kernelNs, 0, 1000)
		lab.Line(lab.GPU("k", sample.Roundtrip), 10e3+c.kernelNs+c.transfersNs, 0, 1000)
		k := onlyKernel(t, lab, Options{})
		if roof := k.Roofline; roof.Limit != c.limit || roof.ResidentLimit != c.resident || doubts(k, DoubtAbovePeak) != c.abovePeak {
			t.Errorf("%s: %+v, with %v", name, roof, k.Recommendation.Doubts)
		}
		checkNear(t, "the peak", k.Roofline.PeakOpsPerSecond, 1e12, 0.001)
	}
}
