package host

import (
	"fmt"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"strings"

	"github.com/shirou/gopsutil/v4/mem"
)

// SpareMemory is two thirds of what is free, in the system or in this process's container.
func SpareMemory() (uint64, error) {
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

// controlGroups lists the folders of this process's cgroup and its parents. There are none off Linux.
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

// ReleaseMemory gives a large case's buffers back to the system, so that SpareMemory counts them as free.
func ReleaseMemory() {
	heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(heap)
	if heap[0].Value.Uint64() > 128<<20 {
		debug.FreeOSMemory()
	}
}
