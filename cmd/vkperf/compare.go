package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/urfave/cli/v2"

	"vkperf/analyze/diff"
	"vkperf/collect"
	"vkperf/collect/sample"
)

func compareCommand() *cli.Command {
	// Two kernels take turns back to back, so the flags for other schedules and for built-in workloads are left out.
	inherited := []string{"backend", "device", "timeout", "sizes", "param", "frame", "fps", "cores", "iters", "warmup", "seed", "dry-run", "save", "label", "max-dispatch", "max-memory"}
	flags := slices.DeleteFunc(collectFlags(), func(flag cli.Flag) bool { return !slices.Contains(inherited, flag.Names()[0]) })
	for _, flag := range flags {
		if sizes, is := flag.(*cli.StringSliceFlag); is && sizes.Name == "sizes" {
			sizes.DefaultText = "the one that decides"
		}
	}
	return &cli.Command{
		Name:      "compare",
		Usage:     "time two versions of a kernel by turns, and fail on a regression",
		ArgsUsage: "OLD NEW",
		Description: `OLD and NEW are kernel files, or folders with a kernel.toml. Each is verified, and runs with the
first value of each of its params. Exits 1 when NEW or its CPU baseline is slower, is wrong, or has
lost something. Exits 2 when nothing could be compared.

Examples:
  vkperf compare ../main/idct idct
  vkperf compare old.toml new.toml --sizes 1K,64K --format markdown -o diff.html -o samples.csv.gz
  vkperf diff samples.csv.gz --threshold 1%`,
		Flags: slices.Concat(judgingFlags(percent(diff.DefaultPairedThreshold)), []cli.Flag{
			&cli.StringSliceFlag{Name: "output", Aliases: []string{"o"}, TakesFile: true,
				Usage: "also write an HTML page to `FILE`, or the samples if it ends in .csv or .csv.gz; repeat it for both"},
			&cli.BoolFlag{Name: "force", Usage: "overwrite the samples' file, and those of --save", DisableDefaultText: true},
			&cli.BoolFlag{Name: "quick", Usage: "take a quarter of the samples in each round", DisableDefaultText: true},
			&cli.StringFlag{Name: "rounds", Usage: "exactly `N` fresh processes for each device",
				DefaultText: fmt.Sprintf("%d, and up to %d while the answer is open", collect.FewestComparedRounds, collect.MostComparedRounds)},
			&cli.StringFlag{Name: "max-time", Usage: "add no round that would end after this `TIME`",
				DefaultText: fmt.Sprintf("%v on discrete GPUs, or else %v", collect.MaxTimeOnCards, collect.MaxTimeElsewhere)},
		}, flags, questionFlags()),
		Action: runCompare,
	}
}

func runCompare(c *cli.Context) error {
	if c.NArg() != 2 {
		return errors.New("compare takes two kernel files or folders, OLD and NEW; see 'vkperf compare --help'")
	}
	if i := slices.IndexFunc(c.Args().Slice(), isSampleName); i >= 0 {
		return fmt.Errorf("%s is named like a sample file, and compare takes kernel files: 'vkperf diff' judges samples", c.Args().Get(i))
	}
	var maxTime time.Duration
	config, errConfig := collectConfig(c)
	pageName, samplesName, errOutputs := compareOutputs(c.StringSlice("output"))
	if err := errors.Join(errConfig, errOutputs, parseFlag(c, "max-time", parseDuration, &maxTime)); err != nil {
		return err
	}
	judge, err := newDiffJudge(c, pageName)
	if err != nil {
		return err
	}
	if config.DryRun {
		before, after := config, config
		before.Workloads, after.Workloads = config.Workloads[:1], config.Workloads[1:]
		return errors.Join(dryRun(c, before), dryRun(c, after))
	}
	var all sample.Set
	result := func() (*diff.Result, error) {
		before, after, _ := diff.Halves(all)
		return diff.Compare(before, after, judge.options)
	}
	more := collect.Extension{MaxTime: maxTime, Open: func() []sample.Case {
		d, err := result()
		if err != nil { // the last judgement reports it
			return nil
		}
		return d.Open()
	}}
	err = untilInterrupted(c, func(ctx context.Context) error {
		return measureBoth(ctx, c, config, samplesName, more, func(set sample.Set) {
			all.Series, all.Facts = append(all.Series, set.Series...), append(all.Facts, set.Facts...)
		})
	})
	if err != nil {
		return err
	}
	d, err := result()
	if err != nil {
		return err
	}
	return judge.conclude(c, d)
}

// compareOutputs sorts the names that -o was given. A name is nil where there is none of its kind.
func compareOutputs(names []string) (page, samples *string, err error) {
	for _, name := range names {
		kind := &page
		if isSampleName(name) {
			kind = &samples
		}
		if *kind != nil {
			return nil, nil, fmt.Errorf("-o %s and -o %s: name one page at most, and one sample file", **kind, name)
		}
		*kind = &name
	}
	return page, samples, nil
}

// measureBoth hands a comparison's rows to keep, and writes them to the sample file if one is named.
func measureBoth(ctx context.Context, c *cli.Context, config collect.Config, samplesName *string, more collect.Extension, keep func(sample.Set)) (err error) {
	comparison, err := collect.PrepareComparison(ctx, config)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, comparison.Close()) }()
	if err := prepareSaveDir(config.SaveDir, c.Bool("force")); err != nil {
		return fmt.Errorf("--save: %w", err)
	}
	save := func(sample.Set) error { return nil }
	if samplesName != nil {
		var out io.WriteCloser
		out, err = createSampleFile(*samplesName, c.Bool("force"), c.App.Writer)
		if err != nil {
			return err
		}
		defer func() { err = errors.Join(err, out.Close()) }()
		save = sample.NewWriter(out, isGzipName(*samplesName)).Write
	}
	bar := newProgress(c.App.ErrWriter, comparison.New)
	defer bar.clear()
	write := func(set sample.Set) error {
		keep(set)
		return save(set)
	}
	return comparison.Measure(ctx, collect.Sinks{Write: write, Notice: bar.notice, Progress: bar.update}, more)
}
