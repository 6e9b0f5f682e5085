package worker

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"time"

	"vkperf/collect/protocol"
	"vkperf/collect/sample"
	"vkperf/collect/timing"
	"vkperf/collect/verify"
	"vkperf/gpu"
	"vkperf/kernels"
)

// measured is one case in one round.
type measured struct {
	set     sample.Set
	trialNs []float64     // in place of set, for a trial
	fastest time.Duration // one execution of its first part; 0 if none was made
}

// measure sets a case up, verifies it, samples it, and verifies it again.
func (w *worker) measure(t protocol.Task) (m measured, err error) {
	s, err := w.setUp(w.specsFor(t))
	if err != nil {
		return m, err
	}
	defer func() { err = closeUnlessBroken(s, err) }()

	inputsUnchanged, err := watchInputs(t, s.parts()[0])
	if err != nil {
		return m, err
	}
	m.fastest, err = w.executeAndVerify(s, verify.FirstMarker)
	if err != nil {
		return m, err
	}
	if err := w.saveIfAsked(t, s.parts()[0]); err != nil {
		return m, err
	}
	var all sampled
	if w.job.Settings.VerifyOnly {
		var second time.Duration
		second, err = w.executeAndVerify(s, verify.SecondMarker)
		m.fastest = min(m.fastest, second)
	} else {
		all, m.fastest, err = w.sampleAndVerify(t, s, m.fastest)
	}
	if err != nil {
		return m, err
	}
	if err := inputsUnchanged(); err != nil {
		return m, err
	}
	m.set = w.rowsOf(t, s, all)
	return m, w.notStalled(w.workloads.Named(t.Workload), t.Size, m.fastest)
}

// saveIfAsked writes what a part's first execution gave, in the first round.
func (w *worker) saveIfAsked(t protocol.Task, p part) error {
	if !t.Save || t.Admitted {
		return nil
	}
	return w.verifier.SaveOutputs(p.spec().workload, p.spec().request, p.data(), verify.FirstMarker)
}

// watchInputs catches a user's code that changes its input only after more executions than the thorough
// check makes. Reading the input takes time, so it keeps to the first round's resident cases at the sizes that were asked for.
func watchInputs(t protocol.Task, p part) (unchanged func() error, err error) {
	spec := p.spec()
	if t.Admitted || t.DefaultOnly || t.FPS > 0 || !spec.workload.FromFile || spec.route.Transfers() {
		return func() error { return nil }, nil
	}
	return verify.WatchInputs(spec.request, p.data())
}

// closeUnlessBroken frees a subject, and adds any error of that to err. After a
// driver's error it frees nothing: the device may be lost, and the process is about to end.
func closeUnlessBroken(s io.Closer, err error) error {
	_, unsupported := errors.AsType[gpu.UnsupportedError](err)
	_, wrong := errors.AsType[verify.Mismatch](err)
	if err != nil && !unsupported && !wrong {
		return err
	}
	if closing := s.Close(); closing != nil {
		return closing
	}
	return err
}

// executeAndVerify runs each part once by itself, and returns the first part's time.
func (w *worker) executeAndVerify(s subject, marker byte) (time.Duration, error) {
	if err := mark(s, marker); err != nil {
		return 0, err
	}
	var times []time.Duration
	for _, p := range s.parts() {
		took, err := executeOnce(w.watch, p)
		if err != nil {
			return 0, err
		}
		times = append(times, took)
	}
	return times[0], w.verify(s, marker)
}

// sampleAndVerify takes a round's samples, and verifies what they wrote. first is
// the time of the execution before them. It also returns the time of the fastest one.
func (w *worker) sampleAndVerify(t protocol.Task, s subject, first time.Duration) (sampled, time.Duration, error) {
	startUp := w.device.startUpCosts(s.parts()[0], first)
	p, err := w.wakeAndProfile(t, s, first)
	if err != nil {
		return sampled{}, first, err
	}
	if err := mark(s, verify.SecondMarker); err != nil {
		return sampled{}, first, err
	}
	resume := timing.PauseCollector()
	all, err := s.sample(w.watch, w.scheduleFor(t, s.parts()[0], first, p), p)
	resume()
	w.sampled = true
	if t.FPS == 0 {
		w.device.noteLoad()
	} else if err == nil {
		err = w.device.noteFrames(w.job.Round)
	}
	if err != nil {
		return sampled{}, first, err
	}
	fastest := min(first, p.fastest)
	if len(s.parts()) == 1 {
		fastest = min(fastest, timing.Fastest(all.series[0].Points...))
	}
	all.series = slices.Concat(startUp, p.sections, all.series)
	return all, fastest, w.verify(s, verify.SecondMarker)
}

// wakeAndProfile does nothing for a paced case, which must meet the GPU as a frame loop would.
func (w *worker) wakeAndProfile(t protocol.Task, s subject, first time.Duration) (profile, error) {
	if t.FPS > 0 {
		return noProfile, nil
	}
	if err := w.device.wake(); err != nil {
		return noProfile, err
	}
	return s.profile(profilePlan{watch: w.watch, budget: w.effort.sampling / 4, until: w.burstRule(t), first: first})
}

func mark(s subject, marker byte) error {
	for _, p := range s.parts() {
		if err := p.data().Mark(marker); err != nil {
			return err
		}
	}
	return nil
}

func (w *worker) verify(s subject, marker byte) error {
	for _, p := range s.parts() {
		if err := w.findAnswers(p, marker); err != nil {
			return err
		}
		if err := w.verifier.Outputs(p.spec().workload, p.spec().request, p.data(), marker); err != nil {
			return err
		}
	}
	return nil
}

// rowsOf gives a case that has passed its rows in the sample file.
func (w *worker) rowsOf(t protocol.Task, s subject, all sampled) sample.Set {
	set := sample.Set{Series: all.series, Facts: all.facts}
	if !slices.ContainsFunc(s.parts(), func(p part) bool { return !verify.Possible(p.data().Batch) }) {
		set.Facts = append(set.Facts, sample.Fact{Name: sample.FactVerified, Value: sample.VerifiedOK})
	}
	for _, p := range s.parts() {
		set.Facts = slices.Concat(set.Facts, w.partFacts(p))
	}
	for i := range set.Series {
		set.Series[i].Case = t.Case
	}
	for i := range set.Facts {
		set.Facts[i].Case, set.Facts[i].Round = t.Case, w.job.Round
	}
	if facts := s.parts()[0].data().Batch.Facts; !t.Admitted { // they hold for every round
		for _, name := range slices.Sorted(maps.Keys(facts)) {
			set.Facts = append(set.Facts, sample.Fact{Case: t.Case, Name: name, Value: facts[name]})
		}
	}
	return set
}

// provesStall is an execution too long for overhead to explain a low rate.
const provesStall = 10 * time.Millisecond

// canStall reports whether a workload has a least speed on the worker's device.
func (w *worker) canStall(workload *kernels.Workload) bool {
	return workload.StalledBelow > 0 && w.job.Device.Type != gpu.Software
}

// notStalled fails hardware that moves data absurdly slowly.
func (w *worker) notStalled(workload *kernels.Workload, size uint64, fastest time.Duration) error {
	rate := float64(size) / fastest.Seconds()
	if !w.canStall(workload) || fastest < provesStall || rate >= workload.StalledBelow {
		return nil
	}
	return fmt.Errorf("stalled: %.3g GiB/s, where a working GPU does over %.3g", rate/(1<<30), workload.StalledBelow/(1<<30))
}
