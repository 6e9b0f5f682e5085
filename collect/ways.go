package collect

import (
	"fmt"
	"slices"
	"strconv"

	"vkperf/collect/protocol"
	"vkperf/collect/sample"
	"vkperf/gpu"
	"vkperf/kernels"
)

const maxChunks = 64

// wayParams force a way of running, in place of scouting.
var wayParams = []kernels.Param{
	{Name: sample.ParamWait, Values: []string{string(gpu.WaitIdle), string(gpu.WaitFence), string(gpu.WaitPoll)}},
	{Name: sample.ParamLaunch, Values: []string{protocol.LaunchDirect, protocol.LaunchGraph}},
	{Name: sample.ParamMemory, Values: protocol.Memories},
	{Name: sample.ParamChunks, Open: true},
	{Name: sample.ParamFPS, Open: true},
}

// checkWayValue judges the values that wayParams do not list.
func checkWayValue(name, value string) error {
	switch name {
	case sample.ParamChunks:
		if n, err := strconv.Atoi(value); err != nil || n < 1 || n > maxChunks {
			return fmt.Errorf("--param %s takes 1 to %d, not %q", name, maxChunks, value)
		}
	case sample.ParamFPS:
		if fps, err := strconv.ParseFloat(value, 64); err != nil || checkFPS(fps) != nil {
			return fmt.Errorf("--param %s takes %g to %g, not %q", name, minFPS, maxFPS, value)
		}
	}
	return nil
}

// ownWayParams lists a workload's params that are named like a way of running. It is not run in those ways.
func ownWayParams(w *kernels.Workload) (names []string) {
	for _, p := range wayParams {
		if hasParam(w, p.Name) {
			names = append(names, p.Name)
		}
	}
	return names
}

func hasParam(w *kernels.Workload, name string) bool {
	return slices.ContainsFunc(w.Params, func(p kernels.Param) bool { return p.Name == name })
}

// canNameMemory reports whether a workload's rows can say which memory a route used, as
// those of chunks must, and those of a mixed case that moves its data.
func canNameMemory(w *kernels.Workload) bool { return !hasParam(w, sample.ParamMemory) }

// forcedWays gives every combination of the ways that --param names for a variant,
// without the plain one. forced is false where it names none, so that scouting chooses.
func forcedWays(w *kernels.Workload, variant string, device gpu.Info, given map[string][]string) (ways []protocol.Way, forced bool) {
	applies := []string{sample.ParamWait, sample.ParamLaunch}
	if (variant == sample.Roundtrip || variant == sample.Mixed) && canNameMemory(w) {
		applies = append(applies, sample.ParamMemory, sample.ParamChunks)
	}
	var named kernels.Space
	for _, name := range applies {
		p := wayParams[slices.IndexFunc(wayParams, func(p kernels.Param) bool { return p.Name == name })]
		if taken := takenValues(p, given); len(taken) > 0 && !hasParam(w, name) {
			named.Params = append(named.Params, kernels.Param{Name: name, Values: taken})
		}
	}
	for number := range named.Size() {
		way := wayOf(named.At(number), variant, device)
		if way != (protocol.Way{}) && !slices.Contains(ways, way) {
			ways = append(ways, way)
		}
	}
	return ways, named.Params != nil
}

// wayOf reads params that have been checked. What means nothing on the device's API is left out.
func wayOf(params sample.Params, variant string, device gpu.Info) (way protocol.Way) {
	if wait := gpu.Wait(params[sample.ParamWait]); wait != gpu.WaitIdle {
		way.Submit.Wait = wait
	}
	way.Submit.Graph = params[sample.ParamLaunch] == protocol.LaunchGraph && device.Graphs
	way.Transfer.Memory = params[sample.ParamMemory]
	if chunks, _ := strconv.Atoi(params[sample.ParamChunks]); chunks > 1 {
		way.Transfer.Chunks = chunks
		if way.Transfer.Memory == "" {
			way.Transfer.Memory = protocol.Pinned
		}
	}
	if variant == sample.Roundtrip && way.Transfer == (protocol.Transfer{Memory: protocol.Pageable}) {
		way.Transfer = protocol.Transfer{}
	}
	return way
}

// submitsOn lists the ways of submitting that scouting tries, the simplest first.
func submitsOn(device gpu.Info, w *kernels.Workload) []protocol.Submit {
	waits := []gpu.Wait{"", gpu.WaitFence, gpu.WaitPoll}
	if hasParam(w, sample.ParamWait) {
		waits = waits[:1]
	}
	var submits []protocol.Submit
	for _, graph := range []bool{false, true} {
		for _, wait := range waits {
			if !graph || device.Graphs && !hasParam(w, sample.ParamLaunch) {
				submits = append(submits, protocol.Submit{Wait: wait, Graph: graph})
			}
		}
	}
	return submits
}

// transfersOf lists the transfers that scouting tries, the simplest first. Each
// inner list has ever more chunks, and is followed only while that helps. A sparse
// scout leaves out chunks, whose best number changes with every size.
func transfersOf(w *kernels.Workload, variant string, sparse bool) [][]protocol.Transfer {
	families := [][]protocol.Transfer{{{}}}
	if variant != sample.Roundtrip || !canNameMemory(w) {
		return families
	}
	for _, memory := range protocol.Memories[1:] {
		families = append(families, []protocol.Transfer{{Memory: memory}})
	}
	if sparse || hasParam(w, sample.ParamChunks) {
		return families
	}
	for _, memory := range []string{protocol.Pinned, protocol.MappedOut} {
		var family []protocol.Transfer
		for chunks := 2; chunks <= 16; chunks *= 2 {
			family = append(family, protocol.Transfer{Memory: memory, Chunks: chunks})
		}
		families = append(families, family)
	}
	return families
}
