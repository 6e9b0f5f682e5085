package verify

import (
	"fmt"
	"math"
	"time"

	"vkperf/gpu"
	"vkperf/gpu/clock"
	"vkperf/kernels"
)

const (
	mostWatched  = 1 << 14              // bytes of an output that stand for all of it
	widestBlock  = 64                   // granules to which a baseline may round its range, as vector code does
	leastTelling = 5 * time.Microsecond // a time that the cost of a call does not explain
)

// keepsToItsRange finds a baseline that does far more than the units that a call asks for. Its answer
// is right, but every core repeats the others' work, and so all cores look slower than they are.
//
// It makes two calls, for one granule each and far apart, and looks whether both write the same
// quarter of the answer. A maximum or a set of flags may honestly do so. So unless those bytes
// belong to many other units, the two calls must also take much of the whole batch's time.
func (e *examination) keepsToItsRange() error {
	granules := e.batch.Granules
	if !e.subject.Shared || granules < 2 {
		return nil
	}
	var calls [3]func() // for the whole batch, and for the two granules
	for i, r := range [3]struct{ first, count uint64 }{{0, granules}, {granules / 3, 1}, {2 * granules / 3, 1}} {
		call, err := e.batch.CPURange(HostBytes(e.buffers), r.first, r.count)
		if err != nil {
			return err
		}
		calls[i] = call
	}
	repeats, ofOtherUnits, err := e.repeatedWrites(calls)
	if err != nil || !repeats {
		return err
	}
	if !ofOtherUnits {
		times, err := e.fastestTimes(calls)
		parts, theirShare := times[1]+times[2], 2/float64(granules)
		if err != nil || parts < 2*leastTelling || parts.Seconds() < (theirShare+0.5)*times[0].Seconds() {
			return err
		}
	}
	return Mismatch(fmt.Sprintf("%s: it does more of the batch than its arguments first and count ask for, so the cores would repeat each other's work: "+
		"keep it to the units first to first + count - 1, or set serial = true under [cpu]", e.subject.Workload.Baseline.Name))
}

// repeatedWrites reports whether the last two calls both write a quarter of what the first one does,
// and whether those bytes are the places of more units than a block holds.
func (e *examination) repeatedWrites(calls [3]func()) (repeats, ofOtherUnits bool, err error) {
	var after [4][][]byte
	for i, call := range [4]func(){func() {}, calls[0], calls[1], calls[2]} {
		if err := e.fill(kernels.InPlace, kernels.Out); err != nil {
			return false, false, err
		}
		call()
		after[i] = e.watchOutputs()
	}
	untouched, whole, one, other := after[0], after[1], after[2], after[3]
	for n, i := range e.withRole(kernels.InPlace, kernels.Out) {
		var written, repeated uint64
		for at, answer := range whole[n] {
			if answer == untouched[n][at] {
				continue
			}
			written++
			if one[n][at] == answer && other[n][at] == answer {
				repeated++
			}
		}
		if repeated > 0 && 4*repeated >= written {
			inGranules := repeated * e.batch.Granules / uint64(len(whole[n]))
			repeats, ofOtherUnits = true, ofOtherUnits || e.batch.Buffers[i].UnitBytes > 0 && inGranules > widestBlock
		}
	}
	return repeats, ofOtherUnits, nil
}

// watchOutputs copies evenly spaced bytes of each output. The step is odd, so as to meet every byte of a value.
func (e *examination) watchOutputs() (watched [][]byte) {
	buffers := HostBytes(e.buffers)
	for _, i := range e.withRole(kernels.InPlace, kernels.Out) {
		var some []byte
		for at, step := 0, len(buffers[i])/mostWatched|1; at < len(buffers[i]); at += step {
			some = append(some, buffers[i][at])
		}
		watched = append(watched, some)
	}
	return watched
}

// fastestTimes takes turns at the calls, and keeps each one's shortest time, which other work on the machine disturbs least.
func (e *examination) fastestTimes(calls [3]func()) ([3]time.Duration, error) {
	times := [3]time.Duration{math.MaxInt64, math.MaxInt64, math.MaxInt64}
	for range 5 {
		for i, call := range calls {
			if err := e.fill(kernels.InPlace, kernels.Out); err != nil {
				return [3]time.Duration{}, err
			}
			start := clock.Now()
			call()
			times[i] = min(times[i], clock.Now()-start)
		}
	}
	return times, nil
}

// HostBytes gives the memory of buffers that are all on the host.
func HostBytes(buffers []gpu.Buffer) (all [][]byte) {
	for _, buffer := range buffers {
		all = append(all, buffer.(gpu.HostBuffer))
	}
	return all
}
