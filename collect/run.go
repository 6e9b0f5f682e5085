package collect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"time"

	"vkperf/collect/protocol"
	"vkperf/collect/sample"
	"vkperf/gpu"
	"vkperf/kernels/catalog"
)

// A Run is a Config that has been checked, with its devices and cases.
type Run struct {
	workloads catalog.Catalog
	config    Config
	id        string
	nonce     uint64
	buildDir  string
	cores     int         // that the program can spare
	lists     []*caseList // the CPU's is last
	finalists []finalist
}

// Prepare finds every mistake that can be found before measuring. Close the Run afterwards.
func Prepare(ctx context.Context, config Config) (*Run, error) {
	buildDir, err := os.MkdirTemp("", "vkperf-")
	if err != nil {
		return nil, err
	}
	r, err := load(config, buildDir)
	var devices []gpu.Info
	if err == nil {
		devices, err = chooseDevices(ctx, r.config)
	}
	if err == nil {
		err = r.listOn(devices)
	}
	if err == nil {
		err = r.tryCompiling(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(buildDir))
	}
	return r, nil
}

// load returns a run with its workloads, and no devices yet.
func load(config Config, buildDir string) (_ *Run, err error) {
	if config.Shader != "" && config.Backends == nil {
		config.Backends = []string{string(gpu.Vulkan)}
	}
	switch {
	case config.VerifyOnly:
		config.Rounds = 1
	case config.Quick:
		config.Rounds = cmp.Or(config.Rounds, QuickRounds)
	}
	config.Rounds = cmp.Or(config.Rounds, DefaultRounds)
	config.Timeout = max(cmp.Or(config.Timeout, DefaultTimeout), 2*protocol.Heartbeat, 3*config.MaxDispatch)

	if err := checkFPS(config.fps()); err != nil {
		return nil, fmt.Errorf("--fps: %w", err)
	}

	config.Frames = config.framesAsked()
	r := &Run{config: config, nonce: rand.Uint64(), buildDir: buildDir}
	r.id = fmt.Sprintf("r%08x", uint32(r.nonce))
	r.workloads, err = catalog.Load(config.Selection, r.buildDir)
	if err != nil {
		return nil, err
	}
	if err := checkParams(config.Params, r.workloads.Measured); err != nil {
		return nil, err
	}
	for _, w := range r.workloads.Measured {
		if err := config.checkSizes(w); err != nil {
			return nil, err
		}
	}
	return r, nil
}

// listOn lists the run's cases on the devices, of which the CPU is last.
func (r *Run) listOn(devices []gpu.Info) error {
	cores := int(devices[len(devices)-1].Cores)
	if r.config.Cores > cores {
		return fmt.Errorf("--cores %d: this process has only %d", r.config.Cores, cores)
	}
	r.cores = cmp.Or(r.config.Cores, cores)
	cases := 0
	for _, device := range devices {
		list, err := r.listCases(device)
		if err != nil {
			return err
		}
		r.lists, cases = append(r.lists, list), cases+len(list.tasks)+len(list.skipped)
	}
	if cases == 0 {
		return errors.New("there is nothing to measure: these workloads do not run on these devices")
	}
	return nil
}

// Close removes what was built for the run.
func (r *Run) Close() error { return os.RemoveAll(r.buildDir) }

func (r *Run) gpuLists() []*caseList { return r.lists[:len(r.lists)-1] }
func (r *Run) cpuList() *caseList    { return r.lists[len(r.lists)-1] }

// Devices lists what the run measures, with the CPU last.
func (r *Run) Devices() (devices []gpu.Info) {
	for _, list := range r.lists {
		devices = append(devices, list.device)
	}
	return devices
}

// Sinks receive a run's output.
type Sinks struct {
	// Write stores rows. Each call holds whole cases; an error ends the run.
	Write func(sample.Set) error
	// Notice gets what the user should hear at once: failures, skips, drivers' own words.
	Notice func(text string)
	// Progress is called before each case, with the cases done and still expected in all.
	// A search is round 0, and counts its combinations.
	Progress func(round int, device gpu.Info, done, total int)
}

// Rounds is how many rounds the run has.
func (r *Run) Rounds() int { return r.config.Rounds }

// A Summary counts a run's cases.
type Summary struct {
	Passed, Unverified, Failed, Skipped int // Unverified have no right answer to pass
}

// Measure does the run. When ctx ends it first, the rows so far stand, and it returns the cause.
func (r *Run) Measure(ctx context.Context, sinks Sinks) (Summary, error) {
	c := newCoordinator(r, sinks)
	defer c.monitor.stop()
	err := c.rounds(ctx)
	return c.results.summary(), cmp.Or(err, c.results.writeFacts(r.closingFact(err)))
}

// closingFact says that the run has finished, or that err has stopped it.
func (r *Run) closingFact(err error) sample.Fact {
	name, value := sample.FactFinished, time.Now().UTC().Format(time.RFC3339)
	if err != nil {
		name, value = sample.FactStopped, err.Error()
	}
	return sample.Fact{Case: sample.Case{Run: r.id}, Name: name, Value: value}
}
