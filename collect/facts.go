package collect

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"

	"vkperf/collect/protocol"
	"vkperf/collect/sample"
	"vkperf/gpu"
	"vkperf/gpu/clock"
	"vkperf/kernels"
)

// factSheet gathers facts, and leaves out those that are unknown.
type factSheet struct {
	about sample.Case
	round int32
	facts []sample.Fact
}

func (s *factSheet) text(name, value string) {
	if value != "" {
		s.facts = append(s.facts, sample.Fact{Case: s.about, Round: s.round, Name: name, Value: value})
	}
}

func (s *factSheet) number(name string, value float64) {
	if value != 0 {
		s.text(name, sample.Number(name, value).Value)
	}
}

// openingFacts describe the run, its devices and its workloads.
func (r *Run) openingFacts(started time.Time) []sample.Fact {
	s := &factSheet{about: sample.Case{Run: r.id}}
	s.number(sample.FactFormat, sample.Format)
	s.text(sample.FactVersion, r.config.Version)
	s.text(sample.FactCommand, r.config.Command)
	s.text(sample.FactLabel, r.config.Label)
	s.text(sample.FactSeed, fmt.Sprint("s", r.config.Seed))
	s.text(sample.FactOS, runtime.GOOS+"/"+runtime.GOARCH)
	s.text(sample.FactStarted, started.UTC().Format(time.RFC3339))
	s.text(sample.FactFrame, r.config.frame().String())
	s.text(sample.FactFPS, formatFPS(r.config.fps()))
	s.number(sample.FactHostResolution, float64(clock.Resolution()))
	for _, w := range r.workloads.Measured {
		s.about = sample.Case{Run: r.id, Workload: w.Name}
		s.workload(w)
		s.pipeline(w, r.config.sizesOf(w), r.cores)
	}
	if r.workloads.With != nil && r.workloads.Named(r.workloads.With.Name) == nil {
		s.about = sample.Case{Run: r.id, Workload: r.workloads.With.Name}
		s.workload(r.workloads.With)
	}
	for _, list := range r.lists {
		s.about = list.locate(sample.Case{})
		s.device(list.device)
		if variant := sharingVariant(list); variant != "" {
			s.about.Variant = variant
			s.number(sample.FactCores, float64(r.cores))
			s.about.Variant = ""
		}
		for _, w := range r.workloads.Measured {
			s.about.Workload = w.Name
			if !protocol.IsCPU(list.device) && w.Hash != nil {
				s.text(sample.FactKernelHash, w.Hash(list.device.API))
			}
		}
	}
	return s.facts
}

// sharingVariant is the variant in which a device's tasks use all the cores that can be spared, or "" where none does.
func sharingVariant(list *caseList) string {
	for _, t := range list.tasks {
		if t.Variant == sample.AllCores || t.Variant == sample.Mixed {
			return t.Variant
		}
	}
	return ""
}

func (s *factSheet) workload(w *kernels.Workload) {
	s.text(sample.FactUnit, w.Unit)
	s.number(sample.FactBytesPerUnit, w.BytesPerUnit)
	s.number(sample.FactUnitsPerFrame, float64(w.UnitsPerFrame))
	s.text(sample.FactGroup, w.Group)
	s.number(sample.FactOperations, w.OperationsPerUnit)
	s.text(sample.FactOperationType, w.OperationType)
	s.text(sample.FactFrameSizes, strings.Trim(fmt.Sprint(w.Frames), "[]"))
	s.text(sample.FactReference, w.Reference)
	s.text(sample.FactOwnParams, strings.Join(ownWayParams(w), " "))
	if w.Path != "" {
		s.text(sample.FactKind, sample.KindBandwidth)
		s.text(sample.FactPath, w.Path)
	}
	if w.Arithmetic {
		s.text(sample.FactKind, sample.KindCompute)
	}
	if w.Baseline != nil {
		kind := sample.BaselineOptimised
		if w.Baseline.Reference {
			kind = sample.BaselineReference
		}
		s.text(sample.FactBaseline, w.Baseline.Name)
		s.text(sample.FactBaselineKind, kind)
	}
}

func (s *factSheet) device(d gpu.Info) {
	s.text(sample.FactType, string(d.Type))
	s.text(sample.FactVendor, d.Vendor)
	if protocol.IsCPU(d) {
		s.number(sample.FactCores, float64(d.Cores))
		return
	}
	s.text(sample.FactDriver, d.Driver)
	s.text(sample.FactAPIVersion, d.APIVersion)
	s.text(sample.FactTimerResolution, strconv.FormatFloat(d.TimerResolutionNs, 'f', -1, 32))
	s.text(sample.FactTimerNote, d.TimerNote)
	s.number(sample.FactMemoryBytes, float64(d.MemoryBytes))
	s.number(sample.FactMaxBufferBytes, float64(d.MaxBufferBytes))
	s.number(sample.FactMaxGroupSize, float64(d.MaxGroupSize))
	s.number(sample.FactSharedBytes, float64(d.SharedBytes))
	s.number(sample.FactSubgroupSize, float64(d.SubgroupSize))
}

// withoutPrivatePaths keeps folders' names, which may hold a user's, out of a
// file that will be passed around. Compilers' and loaders' errors quote them.
func (r *Run) withoutPrivatePaths(text string) string {
	if !strings.ContainsRune(text, filepath.Separator) {
		return text
	}
	folders := []string{r.buildDir}
	for _, path := range append([]string{r.config.With, r.config.Shader}, r.config.Workloads...) {
		if absolute, err := filepath.Abs(path); err == nil && path != "" {
			folders = append(folders, filepath.Dir(absolute))
		}
	}
	if home, err := os.UserHomeDir(); err == nil {
		folders = append(folders, home)
	}
	for _, folder := range folders {
		if folder != filepath.Dir(folder) {
			text = strings.ReplaceAll(text, folder+string(filepath.Separator), "")
		}
	}
	return text
}
