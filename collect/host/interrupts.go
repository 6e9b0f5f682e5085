package host

import (
	"io/fs"
	"os"
	"strconv"
	"strings"
)

// interruptsFolder has a folder for each of Linux's interrupts. Elsewhere nothing is there.
const interruptsFolder = "/sys/kernel/irq"

// countInterrupts gives how often devices have interrupted each CPU, by the system's number for it.
func countInterrupts(folder fs.FS) map[int]uint64 {
	counts := map[int]uint64{}
	files, _ := fs.Glob(folder, "*/per_cpu_count") // the pattern is valid
	for _, file := range files {
		text, _ := fs.ReadFile(folder, file) // one that has gone counts nothing
		for cpu, field := range strings.Split(strings.TrimSpace(string(text)), ",") {
			count, _ := strconv.ParseUint(field, 10, 64)
			counts[cpu] += count
		}
	}
	return counts
}

// InterruptedCore finds the core that takes a GPU's interrupts while work runs.
// work returns how many submits it made. The answer is 0 where no core stands out.
func InterruptedCore(cores int, work func() (submits uint32, err error)) (int, error) {
	if !canPin(cores) {
		return 0, nil
	}
	core, err := interruptedCore(os.DirFS(interruptsFolder), processCPUs, work)
	return max(core, 0), err
}

// AvoidInterrupts keeps the calling thread, for good, off the core that InterruptedCore would find.
// A blocking wait draws a thread to that core, and there each submit pays for its own
// interrupt: on an H100 under Vulkan, one that is polled for then takes 45 us and not 14.
func AvoidInterrupts(work func() (submits uint32, err error)) error {
	core, err := interruptedCore(os.DirFS(interruptsFolder), processCPUs, work)
	if core >= 0 {
		avoid(core)
	}
	return err
}

// interruptedCore returns an index into cpus, or -1.
func interruptedCore(folder fs.FS, cpus []int, work func() (submits uint32, err error)) (core int, err error) {
	before := countInterrupts(folder)
	submits, err := work()
	after := countInterrupts(folder)
	core = -1
	most := uint64(submits / 2)
	for i, cpu := range cpus {
		if after[cpu] > before[cpu]+most {
			core, most = i, after[cpu]-before[cpu]
		}
	}
	return core, err
}
