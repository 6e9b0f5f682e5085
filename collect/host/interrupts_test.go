package host

import (
	"slices"
	"testing"
	"testing/fstest"
)

func TestTheFeederSitsWithTheInterrupts(t *testing.T) {
	for _, c := range []struct {
		name, gpu string
		cpus      []int
		want      int
	}{
		{"one for each submit", "7,0,0,105\n", []int{0, 1, 2, 3}, 3},
		{"the busier of two", "7,0,90,65\n", []int{0, 1, 2, 3}, 2},
		{"among the allowed cores", "7,0,0,105\n", []int{1, 3}, 1},
		{"on a core that is not ours", "7,0,0,105\n", []int{1, 2}, -1},
		{"a driver that polls", "7,0,0,9\n", []int{0, 1, 2, 3}, -1},
	} {
		gpu := &fstest.MapFile{Data: []byte("7,0,0,5\n")}
		folder := fstest.MapFS{"42/per_cpu_count": gpu, "9/per_cpu_count": {Data: []byte("0,90000,0,0\n")}}
		got, err := interruptedCore(folder, c.cpus, func() (uint32, error) {
			gpu.Data = []byte(c.gpu)
			return 100, nil
		})
		if got != c.want || err != nil {
			t.Errorf("%s: got core %d and %v, want %d", c.name, got, err, c.want)
		}
	}
}

func TestNoTwoThreadsShareACore(t *testing.T) {
	const cores = 4
	for feeder := range cores {
		taken := []int{feeder}
		for worker := range cores - 1 {
			taken = append(taken, Layout{Workers: cores - 1, Cores: cores, Feeder: feeder}.coreOf(worker))
		}
		if slices.Sort(taken); !slices.Equal(taken, []int{0, 1, 2, 3}) {
			t.Errorf("with the feeder on core %d, the threads are on %v", feeder, taken)
		}
	}
}
