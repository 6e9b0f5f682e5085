package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"github.com/urfave/cli/v2"

	"vkperf/collect"
	"vkperf/collect/sample"
	"vkperf/collect/verify"
	"vkperf/gpu"
	"vkperf/report/view"
)

func collectCommand() *cli.Command {
	return &cli.Command{
		Name:      "collect",
		Usage:     "verify and time workloads on this machine, and write raw samples",
		ArgsUsage: "[WORKLOAD...]",
		Description: workloadHelp() + "\nExits 1 when a case gives a wrong result or fails; the others are still measured.\n\n" +
			"Examples:\n" +
			"  vkperf collect -o samples.csv\n" +
			"  vkperf collect vp9-mc my/kernel.toml --backend vulkan --sizes 1K..1M -o samples.csv.gz\n" +
			"  ssh board vkperf collect --quick -o - > board.csv",
		Flags: append(collectFlags(),
			&cli.BoolFlag{Name: "verify-only", Usage: "check every case's result, and time nothing", DisableDefaultText: true}),
		Action: runCollect,
	}
}

func runCollect(c *cli.Context) error {
	config, err := collectConfig(c)
	if err != nil {
		return err
	}
	if config.DryRun {
		return dryRun(c, config)
	}
	name := sampleName(c)
	if config.VerifyOnly && !c.IsSet("output") {
		name = os.DevNull
	}
	summary, err := collectTo(c, config, name)
	if err != nil {
		return err
	}
	if config.VerifyOnly && name != "-" {
		say(c.App.Writer, "%s", tally(summary))
	}
	if summary.Failed > 0 {
		return errBad
	}
	return nil
}

// sampleName is -o, or a name that no earlier run has.
func sampleName(c *cli.Context) string {
	if c.IsSet("output") {
		return c.String("output")
	}
	return time.Now().Format("vkperf-20060102-150405.csv")
}

// collectTo measures into a sample file.
func collectTo(c *cli.Context, config collect.Config, name string) (collect.Summary, error) {
	began := time.Now()
	var out io.WriteCloser
	summary, err := measure(c, config, func([]gpu.Info) (_ func(sample.Set) error, err error) {
		if err := prepareSaveDir(config.SaveDir, c.Bool("force")); err != nil {
			return nil, fmt.Errorf("--save: %w", err)
		}
		out, err = createSampleFile(name, c.Bool("force"), c.App.Writer)
		if err != nil {
			return nil, err
		}
		return sample.NewWriter(out, isGzipName(name)).Write, nil
	})
	if out == nil {
		return summary, err
	}
	kept := name
	if name == "-" {
		kept = "standard output"
	}
	err = errors.Join(err, out.Close())
	switch {
	case err != nil && name != os.DevNull:
		return summary, fmt.Errorf("stopped early: %w\nthe cases that had finished are in %s", err, kept)
	case err != nil:
		return summary, err
	case summary.Passed+summary.Unverified+summary.Failed == 0:
		return summary, errors.New("nothing was measured: every case was skipped")
	case name != os.DevNull:
		say(c.App.ErrWriter, "wrote %s in %v: %s", kept, time.Since(began).Round(100*time.Millisecond), tally(summary))
	}
	return summary, nil
}

// prepareSaveDir makes sure that a folder is there, with no outputs of an earlier run, which would be taken for this one's.
func prepareSaveDir(dir string, force bool) error {
	if dir == "" {
		return nil
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		switch {
		case !verify.IsSaved(entry.Name()):
		case !force:
			return fmt.Errorf("%s holds the outputs of an earlier run: name another folder, or replace them with --force", dir)
		default:
			err = errors.Join(err, os.Remove(filepath.Join(dir, entry.Name())))
		}
	}
	return err
}

// untilInterrupted gives work a context that a signal ends.
func untilInterrupted(c *cli.Context, work func(context.Context) error) error {
	ctx, stop := signal.NotifyContext(c.Context, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	// With a listener, a closed pipe is an error to report, and not the end of the process.
	pipes := make(chan os.Signal, 1)
	signal.Notify(pipes, syscall.SIGPIPE)
	defer signal.Stop(pipes)
	return work(ctx)
}

// measure does a run. begin is called once the run is known to be possible, and gives the way to store its rows.
func measure(c *cli.Context, config collect.Config, begin func([]gpu.Info) (func(sample.Set) error, error)) (summary collect.Summary, err error) {
	err = untilInterrupted(c, func(ctx context.Context) (err error) {
		run, err := collect.Prepare(ctx, config)
		if err != nil {
			return err
		}
		defer func() { err = errors.Join(err, run.Close()) }()
		write, err := begin(run.Devices())
		if err != nil {
			return err
		}
		bar := newProgress(c.App.ErrWriter, run)
		defer bar.clear()
		summary, err = run.Measure(ctx, collect.Sinks{Write: write, Notice: bar.notice, Progress: bar.update})
		return err
	})
	return summary, err
}

func tally(s collect.Summary) string {
	text := fmt.Sprintf("%d %s verified", s.Passed, view.Plural("case", float64(s.Passed)))
	for _, part := range []struct {
		count int
		what  string
	}{{s.Unverified, "with no answer to check"}, {s.Skipped, "skipped"}, {s.Failed, "FAILED"}} {
		if part.count > 0 {
			text += fmt.Sprintf(", %d %s", part.count, part.what)
		}
	}
	return text
}
