package sample

import (
	"maps"
	"slices"
	"strings"
)

// Params are a case's settings. Neither keys nor values hold spaces.
type Params map[string]string

// Params that the harness itself understands.
const (
	ParamWait     = "wait"     // idle, fence or poll
	ParamBarrier  = "barrier"  // on or off, between the dispatches of a chain
	ParamWith     = "with"     // the workload that the cores run in a mixed window
	ParamCache    = "cache"    // warm or cold
	ParamInflight = "inflight" // how many submits are kept in flight
	ParamQueue    = "queue"    // in-order or out-of-order
	ParamType     = "type"     // of a compute workload's numbers: fp32, fp16, fp64 or int32
	ParamMemory   = "memory"   // pageable, pinned, mapped, mapped-in or mapped-out
	ParamChunks   = "chunks"   // how many parts a batch goes in
	ParamLaunch   = "launch"   // graph
	ParamFPS      = "fps"      // of a paced case
	ParamOn       = "on"       // of a pipeline: c or g for each stage
)

// ParseParams reads the params column: key=value pairs between spaces.
func ParseParams(text string) Params {
	params := Params{}
	for pair := range strings.FieldsSeq(text) {
		key, value, _ := strings.Cut(pair, "=")
		params[key] = value
	}
	return params
}

// String gives the pairs sorted by key and joined by spaces.
func (p Params) String() string {
	pairs := make([]string, 0, len(p))
	for _, key := range slices.Sorted(maps.Keys(p)) {
		pairs = append(pairs, key+"="+p[key])
	}
	return strings.Join(pairs, " ")
}

// SubsetOf reports whether other holds every pair of p.
func (p Params) SubsetOf(other Params) bool {
	for key, value := range p {
		if theirs, ok := other[key]; !ok || theirs != value {
			return false
		}
	}
	return true
}
