package collect

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"strings"
	"time"

	"github.com/shirou/gopsutil/v4/mem"

	"vkperf/collect/sample"
	"vkperf/gpu"
	"vkperf/kernels"
)

// A ladder is the sizes of one series that are known to be safe, ascending, with their times.
type ladder []rung

type rung struct {
	Size uint64
	Time time.Duration
}

// ladderStep is the most that one size may exceed the last safe one by.
const ladderStep = 4

func (l ladder) top() rung {
	if len(l) == 0 {
		return rung{}
	}
	return l[len(l)-1]
}

// with adds a rung, if it is the highest.
func (l ladder) with(size uint64, took time.Duration) ladder {
	if size <= l.top().Size {
		return l
	}
	return append(l, rung{size, took})
}

// next is the next size to try on the way up to size.
func (l ladder) next(size, granule uint64) uint64 {
	if len(l) == 0 {
		return granule
	}
	if top := l.top().Size; top < kernels.CeilDiv(size, ladderStep) {
		return top * ladderStep
	}
	return size
}

// predict scales the top rung's time in proportion, which overstates a fixed
// cost. To be cautious, it follows faster growth in the last step, up to the square.
func (l ladder) predict(size uint64, cautious bool) time.Duration {
	top, exponent := l.top(), 1.0
	if top.Size == 0 {
		return 0
	}
	if n := len(l); cautious && n > 1 && top.Size >= 2*l[n-2].Size {
		growth := math.Log(float64(top.Time+1)/float64(l[n-2].Time+1)) / math.Log(float64(top.Size)/float64(l[n-2].Size))
		exponent = min(max(growth, 1), 2)
	}
	return time.Duration(min(float64(top.Time)*math.Pow(float64(size)/float64(top.Size), exponent), math.MaxInt64/2))
}

// admit returns an UnsupportedError for a case that would not fit in memory, or
// would run for too long. It runs smaller sizes to find out, and adds them to t.Ladder.
func (w *worker) admit(t *task, workload *kernels.Workload) error {
	if err := w.fitsMemory(t, workload); err != nil {
		return err
	}
	probe := *t
	if probe.Variant == sample.Mixed {
		probe.Variant = sample.Resident
	}
	for limit := w.maxDispatch(w.Device); ; {
		probe.Size = t.Ladder.next(t.Size, max(workload.Granule, 1))
		mayEnd := t.Optional && (!w.canStall(workload) || t.Ladder.top().Time >= provesStall)
		if slowest := w.effort().slowest; mayEnd && t.Ladder.predict(probe.Size, false) > slowest {
			return beyondDefault(fmt.Sprint("take over ", slowest))
		}
		if predicted := t.Ladder.predict(probe.Size, true); predicted > limit {
			top := t.Ladder.top()
			return gpu.Unsupported("it would take about %v, as size %d took %v; the cap is %v, to stay clear of drivers' watchdogs (--max-dispatch raises it)",
				rounded(max(predicted, t.Ladder.predict(t.Size, false))), top.Size, rounded(top.Time), limit)
		}
		if probe.Size == t.Size {
			return nil
		}
		took, err := w.probe(&probe, workload)
		if err != nil {
			return err
		}
		t.Ladder = t.Ladder.with(probe.Size, took)
	}
}

func rounded(d time.Duration) time.Duration {
	return d.Round(time.Duration(math.Pow(10, math.Floor(math.Log10(float64(d+1)))-2)))
}

func beyondDefault(would string) error {
	return gpu.Unsupported("past the default sweep: it would %s; name the size with --sizes to measure it", would)
}

func (w *worker) fitsMemory(t *task, workload *kernels.Workload) error {
	batch, err := workload.Batch(w.requestFor(t))
	if err != nil {
		return err
	}
	host, onDevice := footprint(batch, t.Variant, w.Device)
	if t.Variant == sample.Mixed {
		host *= 2
	}
	if sample.ParseParams(t.Params)[sample.ParamCache] == coldCache {
		if onDevice += evictionBytes(w.Device); w.Device.Type != gpu.Discrete {
			host += evictionBytes(w.Device)
		}
	}
	if w.device != nil {
		info := w.device.Info()
		for _, b := range batch.Buffers {
			if b.Memory != gpu.Pageable && b.Bytes > info.MaxBufferBytes {
				return gpu.Unsupported("its buffer %q has %d bytes; the device binds at most %d", b.Name, b.Bytes, info.MaxBufferBytes)
			}
		}
		if room := info.FreeBytes / 10 * 8; onDevice > room {
			return gpu.Unsupported("it needs %s of the device's memory, and %s can be spared", mebibytes(onDevice), mebibytes(room))
		}
	}
	room := w.MaxMemory
	if room == 0 {
		if room, err = spareMemory(); err != nil {
			return fmt.Errorf("finding the free memory: %w (--max-memory states it)", err)
		}
	}
	switch e := w.effort(); {
	case host > room:
		return gpu.Unsupported("it needs %s of the host's memory, and %s can be spared (--max-memory raises it)", mebibytes(host), mebibytes(room))
	case t.Optional && (host > cmp.Or(w.MaxMemory, e.hostBytes) || onDevice > e.deviceBytes || w.device != nil && batch.HostBytes > e.referenceBytes):
		return beyondDefault("need " + mebibytes(max(host, onDevice)))
	}
	return nil
}

func mebibytes(bytes uint64) string { return fmt.Sprintf("%d MiB", kernels.CeilDiv(bytes, 1<<20)) }

// spareMemory is two thirds of what is free, in the system or in this process's container.
func spareMemory() (uint64, error) {
	system, err := mem.VirtualMemory()
	if err != nil {
		return 0, err
	}
	free := system.Available
	for _, group := range controlGroups() {
		var limit, used uint64
		if scanFile(group+"/memory.max", "%d", &limit) && scanFile(group+"/memory.stat", "anon %d", &used) {
			free = min(free, limit-min(used, limit))
		}
	}
	return free / 3 * 2, nil
}

// controlGroups lists the folders of this process's cgroup and its parents; none off Linux.
func controlGroups() (folders []string) {
	membership, _ := os.ReadFile("/proc/self/cgroup")
	if _, path, found := strings.Cut(string(membership), "0::"); found {
		folder := "/sys/fs/cgroup"
		for name := range strings.SplitSeq(strings.TrimSpace(path), "/") {
			folder += "/" + name
			folders = append(folders, folder)
		}
	}
	return folders
}

func scanFile(path, format string, value *uint64) bool {
	text, err := os.ReadFile(path)
	if err == nil {
		_, err = fmt.Sscanf(string(text), format, value)
	}
	return err == nil
}
