package collect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"time"

	"vkperf/collect/protocol"
	"vkperf/collect/sample"
	"vkperf/gpu"
	"vkperf/kernels"
	"vkperf/kernels/builtin"
)

// The rounds of a comparison, where Config.Rounds does not fix them.
const (
	FewestComparedRounds = 4
	MostComparedRounds   = 30
)

// A Comparison is two runs, of an old and a new kernel file, whose executions take turns.
type Comparison struct {
	Old, New   *Run
	began      time.Time
	mostRounds int
	fixed      map[string]sample.Params // by run: the params that keep their first values
}

// PrepareComparison is Prepare for a config that names two kernel files, the old one first. Close the Comparison afterwards.
func PrepareComparison(ctx context.Context, config Config) (*Comparison, error) {
	if config.Params[sample.ParamFPS] != nil {
		return nil, errors.New("--param fps: two kernels take turns back to back, and are never paced; collect each, and use diff")
	}
	buildDir, err := os.MkdirTemp("", "vkperf-")
	if err != nil {
		return nil, err
	}
	c := &Comparison{began: time.Now(), mostRounds: cmp.Or(config.Rounds, MostComparedRounds), fixed: map[string]sample.Params{}}
	config.Rounds = cmp.Or(config.Rounds, FewestComparedRounds)
	err = c.load(config, buildDir)
	if err == nil {
		err = c.list(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(buildDir))
	}
	return c, nil
}

// Close removes what was built for both runs.
func (c *Comparison) Close() error { return c.New.Close() }

func (c *Comparison) load(config Config, buildDir string) (err error) {
	paths := config.Workloads
	loadOne := func(path, name string) (*Run, error) {
		if builtin.Named(path) != nil {
			return nil, fmt.Errorf("%s is a built-in workload, and compare takes kernel files: write ./%[1]s for a folder of that name", path)
		}
		config.Workloads, config.Name = []string{path}, name
		r, err := load(config, buildDir)
		if err == nil && r.kernel().Pipeline != nil {
			return nil, fmt.Errorf("%s is a pipeline, and compare takes kernel files: compare the stage that changed, or collect each pipeline and use diff", path)
		}
		return r, err
	}
	// Both take one name, since a workload may be named after its folder.
	c.New, err = loadOne(paths[1], "")
	if err != nil {
		return fmt.Errorf("NEW: %w", err)
	}
	config.SaveDir = ""
	c.Old, err = loadOne(paths[0], c.New.kernel().Name)
	if err != nil {
		return fmt.Errorf("OLD: %w", err)
	}
	return checkLibraries(c.Old.kernel(), c.New.kernel())
}

// kernel is the one workload of a comparison's run.
func (r *Run) kernel() *kernels.Workload { return r.workloads.Measured[0] }

func (c *Comparison) list(ctx context.Context) error {
	devices, err := chooseDevices(ctx, c.New.config)
	if err != nil {
		return err
	}
	size := c.defaultSize(devices)
	for _, r := range []*Run{c.Old, c.New} {
		if !r.config.namesSizes() {
			r.config.Sizes = []uint64{size}
		}
		c.fixed[r.id] = r.fixParams()
		if err := r.listOn(devices); err != nil {
			return err
		}
		for _, list := range r.lists {
			list.tasks = slices.DeleteFunc(list.tasks, func(t *task) bool { return t.Variant == sample.Mixed || t.FPS > 0 })
		}
	}
	return nil
}

// fixParams gives the params that the user has not named the first values that the constraints allow, and returns those.
func (r *Run) fixParams() sample.Params {
	fixed, all := sample.Params{}, map[string][]string{}
	for _, first := range spaceOf(r.kernel(), r.config.Params).Spread(1) {
		for name, value := range first {
			if r.config.Params[name] == nil {
				fixed[name], all[name] = value, []string{value}
			}
		}
	}
	maps.Copy(all, r.config.Params)
	r.config.Params = all
	return fixed
}

// defaultSize is the old kernel's deciding size. Where only a default sweep's end
// would make it that, it is the largest that is quick to set up and check in every round.
func (c *Comparison) defaultSize(devices []gpu.Info) uint64 {
	w, config := c.Old.kernel(), c.Old.config
	size := config.decidingSize(w)
	if w.Frames != nil {
		return size
	}
	if w.Essential == 0 {
		mostBytes := 32 << 20
		if !allDiscrete(devices) {
			mostBytes = 4 << 20
		}
		sizes := config.sizesOf(w)
		fitting, _ := slices.BinarySearch(sizes, uint64(float64(mostBytes)/max(w.BytesPerUnit, 1))+1)
		size = sizes[max(fitting-1, 0)]
	}
	for size%max(c.New.kernel().Granule, 1) != 0 {
		size += max(w.Granule, 1)
	}
	return size
}

// allDiscrete reports whether there are GPUs, and all are cards. Such a machine does a round far sooner than a board or a software device.
func allDiscrete(devices []gpu.Info) bool {
	return len(devices) > 1 && !slices.ContainsFunc(devices, func(d gpu.Info) bool { return !protocol.IsCPU(d) && d.Type != gpu.Discrete })
}

// shared leaves out of a case its run's fixed params, which the other run need not have.
func (c *Comparison) shared(of sample.Case) sample.Case {
	params := sample.ParseParams(of.Params)
	for name := range c.fixed[of.Run] {
		delete(params, name)
	}
	of.Params = params.String()
	return of
}

// key is the same for both runs' cases that are held against each other.
func (c *Comparison) key(of sample.Case) sample.Case {
	of = c.shared(of)
	of.Run = ""
	return of
}

// A pair is one case of both runs. A run that lacks the case has nil.
type pair struct{ old, new *task }

// pairsOn matches the tasks of a device.
func (c *Comparison) pairsOn(device int) (pairs []pair) {
	type slot struct {
		sample.Case
		scouted bool
	}
	slotOf := func(t *task) slot { return slot{c.key(t.Case), t.awaitsScouting()} }
	places := map[slot]int{}
	for _, t := range c.Old.lists[device].tasks {
		places[slotOf(t)], pairs = len(pairs), append(pairs, pair{old: t})
	}
	for _, t := range c.New.lists[device].tasks {
		if i, matched := places[slotOf(t)]; matched {
			pairs[i].new = t
		} else {
			pairs = append(pairs, pair{new: t})
		}
	}
	return pairs
}
