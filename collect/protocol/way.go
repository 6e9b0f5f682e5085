package protocol

import (
	"strconv"

	"vkperf/collect/route"
	"vkperf/collect/sample"
	"vkperf/gpu"
)

// A Way is how a program runs a kernel on the GPU. The zero value is the plain
// way: pageable memory, one piece, launched call by call, and the usual blocking wait.
type Way struct {
	Transfer Transfer
	Submit   Submit
}

// A Transfer is how a round trip's bytes travel.
type Transfer struct {
	Memory string // one of Memories, or empty
	Chunks int    // 0 for one piece
}

// A Submit is how a plan is launched and waited for.
type Submit struct {
	Wait  gpu.Wait // empty for gpu.WaitIdle
	Graph bool
}

// The values of the params memory and launch.
const (
	Pageable  = "pageable"
	Pinned    = "pinned"
	Mapped    = "mapped"
	MappedIn  = "mapped-in"  // and the outputs are copied to pinned memory
	MappedOut = "mapped-out" // and the inputs are copied from pinned memory

	LaunchDirect = "direct"
	LaunchGraph  = "graph"
)

// Memories lists the values of Transfer.Memory.
var Memories = []string{Pageable, Pinned, Mapped, MappedIn, MappedOut}

// Route gives the route of a round trip.
func (t Transfer) Route() route.Route {
	r := route.Route{In: gpu.Pinned, Out: gpu.Pinned, Chunks: t.Chunks}
	switch t.Memory {
	case "", Pageable:
		r.In, r.Out = gpu.Pageable, gpu.Pageable
	case Mapped:
		r.In, r.Out = gpu.Mapped, gpu.Mapped
	case MappedIn:
		r.In = gpu.Mapped
	case MappedOut:
		r.Out = gpu.Mapped
	}
	return r
}

// Params gives the params by which a way differs from the plain one.
func (w Way) Params() sample.Params {
	params := sample.Params{}
	if w.Transfer.Memory != "" {
		params[sample.ParamMemory] = w.Transfer.Memory
	}
	if w.Transfer.Chunks > 0 {
		params[sample.ParamChunks] = strconv.Itoa(w.Transfer.Chunks)
	}
	if w.Submit.Wait != "" {
		params[sample.ParamWait] = string(w.Submit.Wait)
	}
	if w.Submit.Graph {
		params[sample.ParamLaunch] = LaunchGraph
	}
	return params
}
