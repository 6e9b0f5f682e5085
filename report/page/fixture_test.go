package page

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"vkperf/analyze"
	"vkperf/collect/sample"
)

// An invented run has the shape of a default one, with seeded noise.
type invented struct {
	sample.Set
	random          *rand.Rand
	run             string
	rounds, samples int
}

func invent(run string, rounds, samples int) *invented {
	v := &invented{random: rand.New(rand.NewPCG(1, uint64(len(run)))), run: run, rounds: rounds, samples: samples}
	v.facts(sample.Case{}, sample.FactStarted, "2027-01-02T08:00:00Z", sample.FactFinished, "2027-01-02T08:02:10Z", sample.FactOS, "linux/amd64",
		sample.FactCommand, "vkperf collect -o "+run+".csv", sample.FactVersion, "v1.0.0", sample.FactSeed, "s1", sample.FactVerified, sample.VerifiedOK)
	for _, k := range inventedKernels {
		v.facts(sample.Case{Workload: k.name}, sample.FactUnit, k.unit, sample.FactBytesPerUnit, k.bytes, sample.FactBaseline, "AVX2")
		if k.perFrame != "" {
			v.facts(sample.Case{Workload: k.name}, sample.FactUnitsPerFrame, k.perFrame, sample.FactGroup, "codec")
		}
		cpu := sample.Case{Backend: sample.BackendCPU, Device: "Example CPU 9000", Workload: k.name}
		for _, size := range k.sizes {
			v.series(cpu, sample.OneCore, size, "", 20+k.cpuNs*float64(size))
			v.series(cpu, sample.AllCores, size, "", 4000+k.cpuNs*float64(size)/6)
		}
	}
	return v
}

var (
	blockSizes      = []uint64{1, 4, 16, 64, 256, 1024, 4096, 16384, 32400, 65536, 1 << 18, 1 << 20}
	inventedKernels = []struct {
		name, unit, bytes, perFrame string
		cpuNs, gpuNs                float64
		sizes                       []uint64
		params                      []string
	}{
		{"filter", "block", "208", "32400", 9, 0.1, blockSizes, []string{""}},
		{"transform", "block", "256", "32400", 120, 0.9, blockSizes, []string{"group=64", "group=128", "group=256"}},
		{"sort", "key", "8", "", 6, 0.05, []uint64{1 << 10, 1 << 12, 1 << 14, 1 << 16, 1 << 18, 1 << 20, 1 << 22, 1 << 24}, []string{""}},
	}
)

func (v *invented) facts(c sample.Case, namesAndValues ...string) {
	c.Run = v.run
	for i := 0; i < len(namesAndValues); i += 2 {
		v.Facts = append(v.Facts, sample.Fact{Case: c, Name: namesAndValues[i], Value: namesAndValues[i+1]})
	}
}

func (v *invented) series(c sample.Case, variant string, size uint64, name string, ns float64) {
	c.Run, c.Variant, c.Size = v.run, variant, size
	s := sample.Series{Case: c, Name: name}
	for round := range v.rounds {
		shift := math.Exp(0.02 * v.random.NormFloat64())
		for range v.samples {
			p := sample.Point{Round: int32(round + 1), Reps: 1, AtUs: math.NaN(), HostNs: ns * shift * (1 + 0.02*v.random.ExpFloat64()), DeviceNs: math.NaN()}
			if name != "" && name != sample.HostCompile {
				p.HostNs, p.DeviceNs = p.DeviceNs, p.HostNs
			} else if variant == sample.Roundtrip && name == "" {
				p.DeviceNs = 0.9 * p.HostNs
			}
			s.Points = append(s.Points, p)
		}
	}
	v.Series = append(v.Series, s)
}

// gpu adds a device whose units take slowness times as long as the fastest's.
func (v *invented) gpu(backend, device, kind string, floorNs, slowness float64) *invented {
	on := func(workload, params string) sample.Case {
		return sample.Case{Run: v.run, Backend: backend, Device: device, Workload: workload, Params: params}
	}
	v.facts(on("", ""), sample.FactType, kind, sample.FactDriver, "1.2.3", sample.FactVendor, "Example")
	for round := range v.rounds {
		v.Facts = append(v.Facts, sample.Fact{Case: on("", ""), Round: int32(round + 1), Name: sample.FactTemperature, Value: fmt.Sprint(41 + 2*round)})
	}
	for i, wait := range []string{"idle", "fence", "poll"} {
		ns := floorNs / float64(1+i)
		v.series(on(analyze.Dispatch, "wait="+wait), sample.Empty, 1, "", 0.8*ns)
		v.series(on(analyze.Dispatch, "wait="+wait), sample.Noop, 1, "", ns)
		for size := uint64(1); size <= 256; size *= 4 {
			v.series(on(analyze.Dispatch, "barrier=off wait="+wait), sample.Chain, size, "", ns+200*float64(size))
			v.series(on(analyze.Dispatch, "barrier=on wait="+wait), sample.Chain, size, "", ns+1500*float64(size))
		}
	}
	for _, k := range inventedKernels {
		for i, params := range k.params {
			c := on(k.name, params)
			for _, size := range k.sizes {
				work, moving := k.gpuNs*slowness*float64(size)*(1+0.3*float64(i)), k.cpuNs*float64(size)/5/math.Sqrt(k.cpuNs/9)
				v.series(c, sample.Resident, size, "", floorNs+work)
				v.series(c, sample.Roundtrip, size, "", floorNs+work+2*moving)
				for j, name := range []string{"upload", "kernel", "kernel/count", "kernel/scatter", "download", sample.HostCompile} {
					v.series(c, sample.Roundtrip, size, name, []float64{moving, work, work / 4, work * 3 / 4, moving, 3e6}[j])
				}
			}
			if k.perFrame != "" {
				v.series(c, sample.Mixed, 32400, "", 1/(1/(floorNs+k.gpuNs*slowness*32400)+5/(k.cpuNs*32400)))
			}
		}
	}
	v.facts(on("compute", ""), sample.FactKind, sample.KindCompute, sample.FactUnit, "operation")
	v.facts(sample.Case{Workload: "transform"}, sample.FactOperations, "20000")
	for _, size := range []uint64{1 << 32, 1 << 36} {
		v.series(on("compute", "type=fp32"), sample.Resident, size, "", floorNs+float64(size)*slowness/50e3)
	}
	for i, name := range []string{"fill", "copy", "upload"} {
		v.facts(on(name, ""), sample.FactKind, sample.KindBandwidth, sample.FactUnit, "byte", sample.FactBytesPerUnit, "1",
			sample.FactPath, []string{sample.PathDevice, sample.PathDevice, sample.PathHost}[i])
		for size := uint64(4 << 10); size <= 1<<30; size *= 4 {
			v.series(on(name, ""), sample.Resident, size, "", floorNs+float64(size)*slowness/[]float64{3000, 2800, 50}[i])
		}
	}
	return v
}

func typicalRun(samples int) *invented {
	return invent("typical", 7, samples).gpu("vulkan", "Example GPU 80GB", sample.TypeDiscrete, 45e3, 1).
		gpu("opencl", "Example GPU 80GB", sample.TypeDiscrete, 10e3, 1.1).gpu("cuda", "Example GPU 80GB", sample.TypeDiscrete, 9e3, 1)
}

// failedRun is a short run on a software device, with every kind of bad news.
func failedRun() *invented {
	const device = "llvmpipe (LLVM 15.0.6, 256 bits)"
	v := invent("failed", 3, 8).gpu("vulkan", device, sample.TypeSoftware, 60e3, 900)
	v.facts(sample.Case{Backend: "vulkan", Device: device, Workload: "sort", Variant: sample.Resident, Size: 1 << 16},
		sample.FactVerified, sample.VerifiedFailed, sample.FactMismatch, "1 of 65,536 keys differs\nkey 65,535: expected 4294967295, got 0")
	v.facts(sample.Case{Backend: "opencl", Device: "Broken GPU"}, sample.FactError, "clCreateContext: CL_OUT_OF_HOST_MEMORY")
	v.facts(sample.Case{Backend: "vulkan", Device: device, Workload: "fill", Variant: sample.Resident, Size: 1 << 32}, sample.FactSkipped, "it needs 4 GiB, and 2 GiB are free")
	v.facts(sample.Case{Backend: "vulkan", Workload: "deblock"}, sample.FactSkipped, "it has no source for Vulkan")
	return v
}

func tenDevices() *invented {
	v := invent("ten", 7, 3)
	for i := range 10 {
		v.gpu([]string{"vulkan", "opencl"}[i%2], fmt.Sprintf("Example Graphics Accelerator %d00", i+1), sample.TypeDiscrete, 9e3*float64(1+i), math.Pow(2.3, float64(i)))
	}
	return v
}

func readSet(t testing.TB, name string) sample.Set {
	t.Helper()
	set, err := sample.ReadFiles([]string{name}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func pi5(tb testing.TB) sample.Set { return readSet(tb, "../../analyze/testdata/pi5-published.csv") }

// slowed returns the samples with one workload's times multiplied.
func slowed(set sample.Set, workload string, factor float64) sample.Set {
	set.Series = slices.Clone(set.Series)
	for i, s := range set.Series {
		if s.Workload == workload {
			set.Series[i].Points = slices.Clone(s.Points)
			for j := range s.Points {
				set.Series[i].Points[j].HostNs *= factor
			}
		}
	}
	return set
}

// named returns a small run in which every name, label and reason holds the text.
func named(text, unit string) sample.Set {
	v := invent("named", 6, 2).gpu("vulkan", text, sample.TypeDiscrete, 45e3, 1)
	rename := strings.NewReplacer("filter", text, "upload", text+" up", "group=64", "group="+strings.ReplaceAll(text, " ", ""), "block", unit, "codec", text, "AVX2", text)
	v.facts(sample.Case{}, sample.FactLabel, text)
	v.facts(sample.Case{Backend: text, Device: text}, sample.FactError, text, text, text)
	v.facts(sample.Case{Workload: "skipped"}, sample.FactSkipped, text)
	for i, s := range v.Series {
		v.Series[i].Workload, v.Series[i].Params, v.Series[i].Name = rename.Replace(s.Workload), rename.Replace(s.Params), rename.Replace(s.Name)
	}
	for i, f := range v.Facts {
		v.Facts[i].Workload, v.Facts[i].Value = rename.Replace(f.Workload), rename.Replace(f.Value)
	}
	return v.Set
}

// defaultRun has the kernels, routes and paced cases of a default run on a large GPU, through three APIs.
func defaultRun() sample.Set {
	v := invent("default", 7, 8)
	v.Series = nil
	cpu := sample.Case{Backend: sample.BackendCPU, Device: "Intel(R) Xeon(R) Processor"}
	v.facts(cpu, sample.FactCores, "16")
	v.facts(sample.Case{Workload: "vp9-mc"}, sample.FactUnit, "block", sample.FactUnitsPerFrame, "32400")
	time := func(c sample.Case, params, variant string, size uint64, ns, busyCores float64) {
		c.Params, c.Variant, c.Size = sample.ParseParams(c.Params+" "+params).String(), variant, size
		v.series(c, variant, size, "", ns)
		v.facts(c, sample.FactCPUTime, fmt.Sprint(math.Round(ns*busyCores)))
	}
	for _, k := range []struct {
		name, params, route   string
		sizes                 []uint64
		cpuNs, gpuNs, routeNs float64
	}{
		{"vp9-mc", "", "memory=mapped wait=poll", blockSizes, 9.8, 0.08, 3.6},
		{"sort-u32", "layout=linear order=random", "memory=pinned wait=poll", inventedKernels[2].sizes, 9, 0.02, 0.18},
		{"sort-u64", "layout=linear order=random", "launch=graph memory=mapped-in wait=poll", inventedKernels[2].sizes, 14, 0.06, 0.36},
	} {
		cpu.Workload = k.name
		v.facts(sample.Case{Workload: k.name}, sample.FactBaseline, "AVX2")
		for _, size := range k.sizes {
			time(cpu, "", sample.OneCore, size, 20+k.cpuNs*float64(size), 1)
			time(cpu, "", sample.AllCores, size, 2000+k.cpuNs*float64(size)/14, 16)
		}
		for i, backend := range []string{"cuda", "opencl", "vulkan"} {
			gpu, floorNs := sample.Case{Backend: backend, Device: "NVIDIA H100 80GB HBM3", Workload: k.name, Params: k.params}, 9e3+2e3*float64(i)
			for _, size := range k.sizes {
				n := float64(size) * (1 + 0.1*float64(i))
				time(gpu, "", sample.Resident, size, 2*floorNs+k.gpuNs*n, 0.5)
				time(gpu, "wait=poll", sample.Resident, size, floorNs+k.gpuNs*n, 1)
				time(gpu, "", sample.Roundtrip, size, 5*floorNs+5*k.routeNs*n, 0.9)
				time(gpu, k.route, sample.Roundtrip, size, 1.5*floorNs+(k.gpuNs+k.routeNs)*n, 1)
			}
			if k.name == "vp9-mc" {
				time(gpu, "fps=30 wait=poll", sample.Resident, 32400, 78e3, 1)
				time(gpu, "fps=30 "+k.route, sample.Roundtrip, 32400, 190e3+30e3*float64(i), 1)
			}
		}
		if k.name == "vp9-mc" {
			time(cpu, "fps=30", sample.OneCore, 32400, 650e3, 1)
			time(cpu, "fps=30", sample.AllCores, 32400, 215e3, 6)
		} else {
			v.facts(sample.Case{Workload: k.name}, sample.FactUnit, "key")
		}
	}
	v.Facts = slices.DeleteFunc(v.Facts, func(f sample.Fact) bool { return f.Workload == "filter" || f.Workload == "transform" })
	return v.Set
}
