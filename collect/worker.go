package collect

import (
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"sync"
	"time"

	"vkperf/gpu"
	"vkperf/gpu/clock"
	"vkperf/gpu/drivers"
	"vkperf/gpu/sensors"
)

// ServeIfChild never returns in a process that this package started, and does
// nothing in any other. A program calls it before anything else.
func ServeIfChild() {
	descriptor, err := strconv.ParseUint(os.Getenv(childVariable), 10, 64)
	if err != nil {
		return
	}
	keepFromChildren(uintptr(descriptor))
	runtime.LockOSThread()
	debug.SetGCPercent(20) // the heap is mostly buffers, so garbage may be only a small share of it
	serve(os.Stdin, os.NewFile(uintptr(descriptor), "replies"))
}

// serve answers requests. It exits as soon as they end, whatever it is doing:
// the parent is finished, or dead.
func serve(in io.Reader, out io.Writer) {
	requests := make(chan request)
	go func() {
		for decoder := gob.NewDecoder(in); ; {
			var r request
			if decoder.Decode(&r) != nil {
				os.Exit(0)
			}
			requests <- r
		}
	}()
	var sending sync.Mutex
	encoder := gob.NewEncoder(out)
	send := func(r reply) {
		sending.Lock()
		defer sending.Unlock()
		if encoder.Encode(r) != nil {
			os.Exit(1)
		}
	}
	go reportProgress(send)
	w := &worker{}
	for r := range requests {
		answer, err := w.answer(r)
		if err != nil {
			answer.Error = err.Error()
		}
		send(answer)
	}
}

// heartbeat is how often a busy child says so.
const heartbeat = 500 * time.Millisecond

func reportProgress(send func(reply)) {
	var last uint64
	for range time.Tick(heartbeat) {
		if now := progress.Load(); now != last {
			last = now
			send(reply{Alive: true})
		}
	}
}

// A worker is a child's state: one round on one device.
type worker struct {
	job
	stopwatch
	catalogue
	verifier
	device   gpu.Device // nil on the CPU
	compiled map[kernelKey]*compiledKernel
	evictor  *gpu.Recording
	spinner  *spinner
	warm     bool // a case has been timed in this process
	sensors  sensors.Reader
}

func (w *worker) answer(r request) (answer reply, err error) {
	switch {
	case r.List != "":
		answer.Devices, err = driverOf(r.List).List()
	case r.Sense != nil && isCPU(*r.Sense):
		answer.Reading = sensors.CPU()
	case r.Sense != nil:
		answer.Reading = w.sensors.GPU(*r.Sense)
	case r.Open != nil:
		err = w.open(*r.Open)
	case r.Measure != nil:
		answer.Outcome, err = w.measure(r.Measure)
	}
	return answer, err
}

func driverOf(api gpu.API) gpu.Driver {
	return drivers.All[slices.IndexFunc(drivers.All, func(d gpu.Driver) bool { return d.API == api })]
}

func (w *worker) open(j job) (err error) {
	w.job, w.stopwatch = j, stopwatch{round: j.Round, origin: clock.Now() - time.Since(j.Started)}
	w.compiled, w.passed = map[kernelKey]*compiledKernel{}, map[digest]bool{}
	for _, sum := range j.Passed {
		w.passed[sum] = true
	}
	runtime.GOMAXPROCS(j.Cores + 1) // spinning workers leave room for the goroutines that talk to the parent
	if w.catalogue, err = loadCatalogue(j.Settings, j.BuildDir); err != nil || isCPU(j.Device) {
		return err
	}
	if w.device, err = driverOf(j.Device.API).Open(j.Device.Ordinal); err != nil {
		return err
	}
	// Were a driver to drop out between rounds, another device could take its place in the list.
	if info := w.device.Info(); info.Type != j.Device.Type || info.PCIAddress != j.Device.PCIAddress || info.Driver != j.Device.Driver {
		return errors.Join(fmt.Errorf("the device is gone: %s has taken its place", info.Name), w.device.Close())
	}
	return nil
}
