package analyzetest

import (
	"fmt"
	"slices"
	"strings"

	"vkperf/collect/sample"
)

// Machine adds what a default run on three back ends holds: floors, memory
// workloads, a frame workload with a mixed run, and a workload of many passes.
func (l *Lab) Machine() {
	l.Fact(sample.Case{Run: l.Run}, sample.FactStarted, "2027-01-02T08:00:00Z", sample.FactFinished, "2027-01-02T08:03:00Z")
	l.Fact(sample.Case{Workload: "filter"}, sample.FactUnit, "block", sample.FactUnitsPerFrame, "32400", sample.FactBytesPerUnit, "208", sample.FactBaseline, "AVX2")
	l.Fact(sample.Case{Workload: "order"}, sample.FactUnit, "key", sample.FactBaseline, "radix sort")
	blocks, keys := append(Sizes(1, 1<<22), 32400), Sizes(1<<10, 1<<26)
	slices.Sort(blocks)
	l.Line(l.CPU("filter", sample.OneCore), 10, 7, blocks...)
	l.Line(l.CPU("filter", sample.AllCores), 2000, 0.9, blocks...)
	l.Line(l.CPU("order", sample.OneCore), 100, 9, keys...)
	l.Line(l.CPU("order", sample.AllCores), 30000, 1.1, keys...)

	for i, backend := range []string{"cuda", "opencl", "vulkan"} {
		floorNs := []float64{9000, 9500, 48000}[i]
		on := func(workload, params, variant string) sample.Case {
			c := l.GPU(workload, variant)
			c.Backend, c.Params = backend, params
			return c
		}
		l.Fact(on("", "", ""), sample.FactType, sample.TypeDiscrete, sample.FactDriver, "580.178.04")
		for j, wait := range []string{"wait=idle", "wait=fence", "wait=poll"} {
			ns := floorNs - float64(j)*(floorNs-8000)/2.5
			l.Time(on("dispatch", wait, sample.Empty), 1, "", ns-5000)
			l.Time(on("dispatch", wait, sample.Noop), 1, "", ns)
			l.Line(on("dispatch", "barrier=off "+wait, sample.Chain), ns, 165, Sizes(1, 256)...)
			l.Line(on("dispatch", "barrier=on "+wait, sample.Chain), ns, 1470, Sizes(1, 256)...)
		}
		for _, m := range []struct {
			workload, params, path string
			passes, byteNs         float64
		}{
			{"fill", "method=kernel", sample.PathDevice, 1, 0.00031}, {"copy", "method=kernel", sample.PathDevice, 2, 0.00067},
			{"upload", "memory=pageable", sample.PathHost, 1, 0.09}, {"upload", "memory=pinned", sample.PathHost, 1, 0.02},
		} {
			l.Fact(on(m.workload, "", ""), sample.FactKind, sample.KindBandwidth, sample.FactUnit, "byte", sample.FactPath, m.path, sample.FactBytesPerUnit, fmt.Sprint(m.passes))
			l.Line(on(m.workload, m.params, sample.Resident), floorNs, m.byteNs, Sizes(1<<12, 1<<30)...)
		}

		l.Line(on("filter", "", sample.Resident), floorNs+2000, 0.075, blocks...)
		l.Line(on("filter", "", sample.Roundtrip), floorNs+20000, 12, blocks...)
		gpuNs, cpuNs := floorNs+4500, 33000.0
		l.Time(on("filter", "", sample.Mixed), 32400, "", 1/(1/gpuNs+1/cpuNs))
		l.Time(on("filter", "", sample.Mixed), 32400, sample.SideGPU, gpuNs)
		l.Time(on("filter", "", sample.Mixed), 32400, sample.SideCPU, cpuNs)

		resident, roundtrip := on("order", "layout=linear", sample.Resident), on("order", "layout=linear", sample.Roundtrip)
		l.Line(resident, floorNs+8000, 0.03, keys...)
		l.Line(roundtrip, floorNs+30000, 0.63, keys...)
		for _, size := range keys {
			n := float64(size)
			l.Section(roundtrip, size, "upload", 0.3*n)
			l.Section(roundtrip, size, "kernel", 0.03*n)
			l.Section(roundtrip, size, "kernel/count", 0.01*n)
			l.Section(roundtrip, size, "kernel/scatter", 0.02*n)
			l.Section(roundtrip, size, "download", 0.3*n)
			l.Time(roundtrip, size, sample.HostRecord+"/kernel", 4000)
			l.Time(roundtrip, size, sample.HostCompile, 3e7)
		}
	}
}

// NoisyMachine returns a Lab that holds Machine, with 2% of noise.
func NoisyMachine() *Lab {
	lab := NewLab(1)
	lab.RoundNoise, lab.SampleNoise = 0.02, 0.02
	lab.Machine()
	return lab
}

// Hostile returns a run that has the same text as every name and fact that a user controls.
func Hostile(text string) sample.Set {
	lab := NewLab(1)
	gpu := sample.Case{Run: text, Backend: text, Device: text, Workload: text, Params: "k=" + strings.Fields(text)[0], Variant: sample.Resident}
	cpu := sample.Case{Run: text, Backend: sample.BackendCPU, Device: text, Workload: text, Variant: sample.OneCore}
	lab.Fact(sample.Case{Run: text}, sample.FactLabel, text, sample.FactUnit, text, sample.FactBaseline, text, sample.FactDriver, text, text, text)
	lab.Line(gpu, 1000, 1, 1, 1000)
	lab.Line(cpu, 0, 10, 1, 1000)
	lab.Section(gpu, 1000, text, 100)
	gpu.Size = 7
	lab.Fact(gpu, sample.FactError, text, sample.FactSkipped, text)
	lab.Warnings = []string{text}
	return lab.Set
}
