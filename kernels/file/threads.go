package file

import (
	"slices"

	"vkperf/gpu/native"
)

// limitThreads tells the OpenMP runtime of the user's code, if it has one, to use n threads.
func (l library) limitThreads(n int) {
	for _, path := range append(slices.Clone(l.shared), l.built) {
		if path == "" {
			continue
		}
		opened, err := openLibrary(path)
		if err != nil { // finding the baseline has already reported it
			continue
		}
		// With no active levels, even a region with a num_threads clause gets one thread.
		for name, value := range map[string]int{"omp_set_num_threads": n, "omp_set_max_active_levels": min(n-1, 1)} {
			if set, err := opened.Func(name); err == nil {
				set.With(native.Word(uint64(value))).Status()
			}
		}
	}
}
