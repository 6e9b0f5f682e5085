package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/urfave/cli/v2"

	"vkperf/analyze/diff"
	"vkperf/collect/sample"
	"vkperf/report/data"
	"vkperf/report/markdown"
	"vkperf/report/page"
	"vkperf/report/terminal"
	"vkperf/report/view"
)

func diffCommand() *cli.Command {
	return &cli.Command{
		Name:      "diff",
		Usage:     "compare two sample files, and fail on a regression",
		ArgsUsage: "OLD NEW",
		Description: `Exits 1 on a slower GPU case, a new failure, a run that was cut short, or a GPU, workload,
case or verification that OLD had and NEW lost. Exits 2 when nothing could be compared,
or a timing has only one round. The runs of one side are pooled.
To gate a change to a kernel, 'vkperf compare' is far sharper.

Examples:
  vkperf diff main.csv.gz branch.csv.gz
  vkperf diff main.csv.gz branch.csv.gz --threshold 10% --format markdown -o diff.html
  vkperf diff run.csv.gz --old vulkan --new opencl
  vkperf diff compared.csv.gz`,
		Flags: slices.Concat(judgingFlags(percent(diff.DefaultThreshold)+", or "+percent(diff.DefaultPairedThreshold)+" for compare's samples"), []cli.Flag{
			&cli.StringFlag{Name: "output", Aliases: []string{"o"}, TakesFile: true, Usage: "also write an HTML page to `FILE`, with old and new distributions overlaid"},
			&cli.StringSliceFlag{Name: "old", Usage: "keep only the run, label, back end or device of OLD with this `NAME`"},
			&cli.StringSliceFlag{Name: "new", Usage: "keep only the part of NEW with this `NAME`"},
		}, analysisFlags()),
		Action: runDiff,
	}
}

// judgingFlags are those of diff and compare.
func judgingFlags(defaultThreshold string) []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "threshold", DefaultText: defaultThreshold, Usage: "the least change that counts, as a `PERCENT`"},
		&cli.StringFlag{Name: "format", Value: "table", Usage: "`FORMAT` of the output: table, json, csv or markdown"},
		&cli.BoolFlag{Name: "strict", Usage: "fail on an unsure change too", DisableDefaultText: true},
		&cli.BoolFlag{Name: "allow-missing", Usage: "do not fail on a GPU, workload, case or verification that NEW lacks", DisableDefaultText: true},
		&cli.BoolFlag{Name: "all", Usage: "show every row of long tables", DisableDefaultText: true},
	}
}

func percent(fraction float64) string { return fmt.Sprintf("%g%%", 100*fraction) }

func runDiff(c *cli.Context) error {
	var pageName *string
	if c.IsSet("output") {
		pageName = new(c.String("output"))
	}
	judge, err := newDiffJudge(c, pageName)
	if err != nil {
		return err
	}
	options := judge.options
	options.Old, options.New = c.StringSlice("old"), c.StringSlice("new")
	before, after, err := readSides(c, options)
	if err != nil {
		return err
	}
	d, err := diff.Compare(before, after, options)
	if err != nil {
		return err
	}
	return judge.conclude(c, d)
}

// A diffJudge holds what judgingFlags and analysisFlags ask for.
type diffJudge struct {
	options diff.Options
	write   func(io.Writer, *diff.Result) error
	page    *output // nil where none was asked for
}

// newDiffJudge finds every mistake in the flags before any work is done.
func newDiffJudge(c *cli.Context, pageName *string) (j diffJudge, err error) {
	j.options = diff.Options{Threshold: -1, Strict: c.Bool("strict"), AllowMissing: c.Bool("allow-missing")}
	j.write, err = diffWriter(c.String("format"), c.Bool("all"))
	if err == nil && c.IsSet("threshold") {
		j.options.Threshold, err = parseThreshold(c.String("threshold"))
	}
	if err == nil {
		j.options.Options, err = analysisOptions(c)
	}
	switch {
	case err != nil || pageName == nil:
	case *pageName == "-":
		err = errors.New("-o needs a file's name, since the comparison itself goes to standard output")
	default:
		j.page, err = newOutput(c, *pageName, c.Args().Slice())
	}
	return j, err
}

// conclude writes a comparison, and gives its outcome as an error.
func (j diffJudge) conclude(c *cli.Context, d *diff.Result) error {
	if err := j.write(c.App.Writer, d); err != nil {
		return err
	}
	if j.page != nil {
		if err := j.page.replace(func(w io.Writer) error { return page.Write(w, view.Diff(d, view.Page)) }); err != nil {
			return err
		}
	}
	for _, warning := range d.Warnings {
		say(c.App.ErrWriter, "warning: %s", sample.Printable(warning.String()))
	}
	switch d.Outcome {
	case diff.NothingCompared, diff.Undecided:
		return errors.New(view.DiffSummary(d))
	case diff.Failed:
		if c.String("format") != "table" {
			say(c.App.ErrWriter, "%s", view.DiffSummary(d)) // a build's log shows why, though the output went to a file
		}
		return errBad
	}
	return nil
}

func diffWriter(format string, all bool) (func(io.Writer, *diff.Result) error, error) {
	detail := view.Evidence
	if all {
		detail = view.Everything
	}
	switch format {
	case "table":
		return func(w io.Writer, d *diff.Result) error { return terminal.Write(w, view.Diff(d, detail)) }, nil
	case "markdown":
		return func(w io.Writer, d *diff.Result) error { return markdown.Write(w, view.Diff(d, detail)) }, nil
	case "json":
		return data.DiffJSON, nil
	case "csv":
		return data.DiffCSV, nil
	}
	return nil, fmt.Errorf("--format %q is none of table, json, csv and markdown", format)
}

// parseThreshold insists on the percent sign, because 0.5 could mean 50% or 0.5%.
func parseThreshold(text string) (float64, error) {
	number, signed := strings.CutSuffix(strings.TrimSpace(text), "%")
	percent, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	if err != nil || !(percent >= 0 && percent <= 1e6) || (!signed && percent != 0) {
		return 0, fmt.Errorf("--threshold %q is not a percentage such as 5%%", text)
	}
	return percent / 100, nil
}

// readSides reads OLD and NEW. One file is both, if compare saved it, or if options pick a part of it for each.
func readSides(c *cli.Context, options diff.Options) (before, after sample.Set, err error) {
	usage := errors.New("diff takes two files, OLD and NEW, or one with both --old and --new, or one that compare saved; see 'vkperf diff --help'")
	paths := c.Args().Slice()
	if len(paths) != 1 && len(paths) != 2 {
		return before, after, usage
	}
	if last := paths[len(paths)-1]; last != paths[0] {
		var errOld, errNew error
		var both sync.WaitGroup
		both.Go(func() { before, errOld = readSamples(c, paths[0]) })
		both.Go(func() { after, errNew = readSamples(c, last) })
		both.Wait()
		return before, after, cmp.Or(errOld, errNew)
	}
	before, err = readSamples(c, paths[0])
	if err != nil {
		return before, after, err
	}
	if oldRuns, newRuns, saved := diff.Halves(before); saved {
		return oldRuns, newRuns, nil
	}
	if len(paths) == 1 && (len(options.Old) == 0 || len(options.New) == 0) {
		return before, after, usage
	}
	return before, before, nil
}
