package protocol

import (
	"slices"
	"strconv"

	"vkperf/collect/sample"
	"vkperf/kernels"
)

const (
	coldCache  = "cold"
	outOfOrder = "out-of-order"
)

// HarnessParams apply to any workload that moves data. A case has them only when the user gives them.
var HarnessParams = []kernels.Param{
	{Name: sample.ParamCache, Values: []string{"warm", coldCache}, OnCPU: true},
	{Name: sample.ParamInflight, Open: true},
	{Name: sample.ParamQueue, Values: []string{"in-order", outOfOrder}},
}

// Harness is what a case's HarnessParams ask for.
type Harness struct {
	ColdCache  bool
	Inflight   int // at least 1
	OutOfOrder bool
}

// HarnessOf reads params that the parent has checked.
func HarnessOf(params sample.Params) Harness {
	inflight, _ := strconv.Atoi(params[sample.ParamInflight])
	return Harness{
		ColdCache: params[sample.ParamCache] == coldCache, Inflight: max(inflight, 1), OutOfOrder: params[sample.ParamQueue] == outOfOrder,
	}
}

// OneAtATime reports whether executions follow each other as in a plain loop, with nothing between them and none in flight.
func (h Harness) OneAtATime() bool { return !h.ColdCache && h.Inflight == 1 }

// CPUParams keeps the params that change the CPU's work.
func CPUParams(w *kernels.Workload, params sample.Params) sample.Params {
	kept := sample.Params{}
	for _, p := range slices.Concat(w.Params, HarnessParams) {
		if value, set := params[p.Name]; set && p.OnCPU {
			kept[p.Name] = value
		}
	}
	return kept
}
