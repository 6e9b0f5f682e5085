//go:build !linux

package host

import (
	"sync"
	"time"
)

// A gate holds sleeping threads until it is opened.
type gate struct {
	mutex    sync.Mutex
	opened   sync.Cond
	openings uint32
}

// await sleeps until the gate has been opened more often than seen.
func (g *gate) await(seen uint32) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.opened.L = &g.mutex
	for g.openings == seen {
		g.opened.Wait()
	}
}

func (g *gate) open() {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.openings++
	g.opened.Broadcast()
}

// Nap sleeps for about a tenth of a millisecond.
func Nap() { time.Sleep(100 * time.Microsecond) }
