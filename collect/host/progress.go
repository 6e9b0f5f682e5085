// Package host deals with the machine that a child runs on: its cores, the
// threads that work on them, and its memory.
package host

import "sync/atomic"

// Progress counts the steps that this process has finished, such as samples and
// ranges of a buffer. The parent watches it to tell a slow child from a hung one.
var Progress atomic.Uint64
