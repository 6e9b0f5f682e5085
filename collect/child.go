package collect

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"time"

	"vkperf/collect/protocol"
)

// LauncherVariable names the environment variable that holds a program, with
// its options, through which children are started: an emulator, say.
const LauncherVariable = "VKPERF_LAUNCHER"

// exitGrace is how long a child may take to end, before and after it is killed.
const exitGrace = 5 * time.Second

var errHung = errors.New("hung")

// A child is the parent's end of a child process.
type child struct {
	process  *exec.Cmd
	requests io.WriteCloser
	encoder  *gob.Encoder
	replies  chan protocol.Reply // closed when no more can come
	exited   chan struct{}
	printed  limitedBuffer // its stdout and stderr; read it once exited is closed
}

func startChild() (*child, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	command := append(strings.Fields(os.Getenv(LauncherVariable)), self)
	c := &child{process: exec.Command(command[0], command[1:]...), replies: make(chan protocol.Reply), exited: make(chan struct{})}
	c.process.Stdout, c.process.Stderr, c.process.WaitDelay = &c.printed, &c.printed, time.Second
	c.requests, err = c.process.StdinPipe()
	if err != nil {
		return nil, err
	}
	c.encoder = gob.NewEncoder(c.requests)
	ours, theirs, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	descriptor, err := handOver(c.process, theirs)
	if err == nil {
		c.process.Env = append(os.Environ(), fmt.Sprint(protocol.ChildVariable, "=", descriptor), "GOTRACEBACK=none")
		err = c.process.Start()
	}
	if err := errors.Join(err, theirs.Close()); err != nil {
		return nil, errors.Join(fmt.Errorf("starting a child process: %w (under an emulator, name it in %s)", err, LauncherVariable), ours.Close())
	}
	go func() {
		_ = c.process.Wait() // ProcessState has the result
		close(c.exited)
	}()
	go c.receive(ours)
	return c, nil
}

func (c *child) receive(pipe *os.File) {
	decoder := gob.NewDecoder(pipe)
	for {
		var r protocol.Reply
		if decoder.Decode(&r) != nil {
			break
		}
		select {
		case c.replies <- r:
		case <-c.exited:
		}
	}
	_ = pipe.Close() // it was only read
	close(c.replies)
}

// ask fails when the child reports an error, dies, or makes no progress for patience.
func (c *child) ask(ctx context.Context, request protocol.Request, patience time.Duration) (protocol.Reply, error) {
	go func() { _ = c.encoder.Encode(request) }() // a child that cannot read is noticed below
	deadline := time.NewTimer(patience)
	defer deadline.Stop()
	for {
		select {
		case <-ctx.Done():
			c.kill()
			return protocol.Reply{}, context.Cause(ctx)
		case <-deadline.C:
			c.kill()
			return protocol.Reply{}, fmt.Errorf("%w: no progress in %v, so its process was killed (--timeout allows more)", errHung, patience.Round(time.Millisecond))
		case r, open := <-c.replies:
			switch {
			case !open:
				return protocol.Reply{}, fmt.Errorf("its process crashed: %s", c.causeOfDeath())
			case r.Alive:
				deadline.Reset(patience)
			case r.Error != "":
				return r, errors.New(r.Error)
			default:
				return r, nil
			}
		}
	}
}

// crashReport finds the first line of the Go runtime's description of a crash.
var crashReport = regexp.MustCompile(`(?m)^(SIG[A-Z]+:|panic:|runtime: out of memory|fakecgo:|fatal error:|Exception 0x).*`)

func (c *child) causeOfDeath() string {
	if !c.await() {
		return "it stopped answering"
	}
	if err := starved(c.printed.kept.Bytes()); err != nil {
		return err.Error()
	}
	if line := crashReport.Find(c.printed.kept.Bytes()); line != nil {
		return string(line)
	}
	return c.process.ProcessState.String()
}

func (c *child) kill() { killFamily(c.process.Process) }

// await is false if the child has not ended in time.
func (c *child) await() bool {
	select {
	case <-c.exited:
		return true
	case <-time.After(exitGrace):
		return false
	}
}

// stop ends the child, and returns what drivers and users' code printed in it.
func (c *child) stop() string {
	_ = c.requests.Close() // the end of its input tells it to exit
	if !c.await() {
		c.kill()
		if !c.await() {
			return "" // stuck in the kernel; it dies when the driver lets go
		}
	}
	return crashReport.Split(c.printed.kept.String(), 2)[0]
}

// limitedBuffer keeps the start of what is written to it.
type limitedBuffer struct{ kept bytes.Buffer }

func (b *limitedBuffer) Write(data []byte) (int, error) {
	b.kept.Write(data[:min(len(data), 64<<10-b.kept.Len())])
	return len(data), nil
}
