package host

import (
	"runtime"
	"sync/atomic"
	"testing"
)

func TestEveryWorkerDoesEveryRun(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4)) // a worker that spins keeps its place in Go's scheduler
	for _, layout := range []Layout{{Workers: 2, Cores: 2}, {Workers: 3, Cores: 3, Sleeps: true}, {Workers: 1, Cores: 1, Sleeps: true}} {
		team := StartTeam(layout)
		var done atomic.Int32
		for run := 1; run <= 8; run++ {
			team.Run(func(_ int, meet func()) { meet(); done.Add(1) }, 2)
			if got, want := int(done.Load()), 2*run*layout.Workers; got != want {
				t.Fatalf("%+v: %d shares after run %d, want %d", layout, got, run, want)
			}
		}
		team.Stop()
	}
}
