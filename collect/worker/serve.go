// Package worker is the child process. It alone loads drivers and users' code.
// For each case that the parent sends, it admits the case, sets it up, verifies
// it, samples it, and verifies it again.
package worker

import (
	"encoding/gob"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"sync"
	"time"

	"vkperf/collect/host"
	"vkperf/collect/protocol"
	"vkperf/gpu"
	"vkperf/gpu/drivers"
	"vkperf/gpu/sensors"
)

// ServeIfChild never returns in a process that package collect started, and does
// nothing in any other. A program calls it before anything else.
func ServeIfChild() {
	descriptor, err := strconv.ParseUint(os.Getenv(protocol.ChildVariable), 10, 64)
	if err != nil {
		return
	}
	closeOnExec(uintptr(descriptor)) // or a compiler that a driver starts would hold it open
	runtime.LockOSThread()
	debug.SetGCPercent(20) // the heap is mostly buffers, so garbage may be only a small share of it
	serve(os.Stdin, os.NewFile(uintptr(descriptor), "replies"))
}

// serve answers requests. When they end, the parent is finished or dead, so it
// exits at once, whatever it is doing.
func serve(in io.Reader, out io.Writer) {
	requests := make(chan protocol.Request)
	go func() {
		for decoder := gob.NewDecoder(in); ; {
			var r protocol.Request
			if decoder.Decode(&r) != nil {
				os.Exit(0)
			}
			requests <- r
		}
	}()
	var sending sync.Mutex
	encoder := gob.NewEncoder(out)
	send := func(r protocol.Reply) {
		sending.Lock()
		defer sending.Unlock()
		if encoder.Encode(r) != nil {
			os.Exit(1)
		}
	}
	go reportProgress(send)
	var s server
	for r := range requests {
		reply, err := s.answer(r)
		if err != nil {
			reply.Error = err.Error()
		}
		send(reply)
	}
}

func reportProgress(send func(protocol.Reply)) {
	var last uint64
	for range time.Tick(protocol.Heartbeat) {
		if now := host.Progress.Load(); now != last {
			last = now
			send(protocol.Reply{Alive: true})
		}
	}
}

// A server is what a child keeps from one request to the next.
type server struct {
	sensors sensors.Reader
	worker  *worker // nil until a job is opened
}

func (s *server) answer(r protocol.Request) (reply protocol.Reply, err error) {
	switch {
	case r.List != "":
		reply.Devices, err = driverOf(r.List).List()
	case r.Sense != nil && protocol.IsCPU(*r.Sense):
		reply.Sensed = protocol.Sensed(sensors.CPU())
	case r.Sense != nil:
		reply.Sensed = protocol.Sensed(s.sensors.GPU(*r.Sense))
	case r.Open != nil:
		s.worker, err = open(*r.Open)
	case r.Measure != nil:
		reply.Outcome, err = s.worker.of(r.Measure.Run).do(*r.Measure)
	case r.Compare != nil:
		reply.Outcome, err = s.worker.compare(*r.Compare)
	}
	return reply, err
}

func driverOf(api gpu.API) gpu.Driver {
	return drivers.All[slices.IndexFunc(drivers.All, func(d gpu.Driver) bool { return d.API == api })]
}
