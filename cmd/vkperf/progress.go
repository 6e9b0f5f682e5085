package main

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"vkperf/collect"
	"vkperf/gpu"
	"vkperf/report/view"
)

// progress shows a bar on a terminal, and a line for each round anywhere else.
// Failures to draw it are ignored: they must not cost a run.
type progress struct {
	out    io.Writer
	bar    *progressbar.ProgressBar // nil off a terminal
	rounds int
	began  time.Time

	round, doneBefore int // the round in hand, and the cases done before it
	roundBegan        time.Time
	perCase           time.Duration // in the last whole round
}

func newProgress(out io.Writer, run *collect.Run) *progress {
	for _, d := range run.Devices() {
		say(out, "measuring %s", deviceName(d))
	}
	p := &progress{out: out, rounds: run.Rounds(), began: time.Now()}
	if file, ok := out.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		p.bar = progressbar.NewOptions(1, progressbar.OptionSetWriter(out), progressbar.OptionSetWidth(30),
			progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false), progressbar.OptionThrottle(100*time.Millisecond))
	}
	return p
}

func deviceName(d gpu.Info) string {
	return view.DeviceName(string(d.API), d.Name, d.Type == gpu.Software)
}

// update estimates the time left from the last whole round, since cases differ widely.
func (p *progress) update(round int, device gpu.Info, done, total int) {
	if round == 0 {
		p.began = time.Now()
		p.draw("searching, "+string(device.API), done, total)
		return
	}
	newRound := round != p.round
	if newRound {
		if p.round > 0 {
			p.perCase = time.Since(p.roundBegan) / time.Duration(max(done-p.doneBefore, 1))
		}
		p.round, p.doneBefore, p.roundBegan = round, done, time.Now()
	}
	if round == 1 && done > 0 {
		p.perCase = time.Since(p.began) / time.Duration(done)
	}
	left := ""
	if p.perCase > 0 {
		left = fmt.Sprintf(", about %v left", (p.perCase*time.Duration(total-done) + time.Second/2).Round(time.Second))
	}
	name := fmt.Sprintf("round %d of %d", round, p.rounds)
	if round > p.rounds {
		name, left = fmt.Sprintf("round %d, as the answer is still open", round), ""
	}
	p.draw(fmt.Sprintf("%s, %s%s", name, device.API, left), done, total)
	if p.bar == nil && newRound && p.rounds > 1 {
		say(p.out, "%s%s", name, left)
	}
}

func (p *progress) draw(title string, done, total int) {
	if p.bar != nil {
		p.bar.ChangeMax(total)
		p.bar.Describe(title)
		_ = p.bar.Set(done)
	}
}

func (p *progress) notice(text string) {
	p.clear()
	say(p.out, "%s", text)
}

func (p *progress) clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}
