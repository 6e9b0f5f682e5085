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
	return interruptedCore(os.DirFS(interruptsFolder), processCPUs, work)
}

// interruptedCore returns an index into cpus.
func interruptedCore(folder fs.FS, cpus []int, work func() (submits uint32, err error)) (core int, err error) {
	before := countInterrupts(folder)
	submits, err := work()
	after := countInterrupts(folder)
	most := uint64(submits / 2)
	for i, cpu := range cpus {
		if after[cpu] > before[cpu]+most {
			core, most = i, after[cpu]-before[cpu]
		}
	}
	return core, err
}
