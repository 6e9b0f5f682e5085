package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"vkperf/collect/sample"
	"vkperf/collect/sample/convert"
	"vkperf/collect/sample/foreign"
)

func importCommand() *cli.Command {
	return &cli.Command{
		Name:      "import",
		Usage:     "make a sample file of timings that you already have",
		ArgsUsage: "FILE...",
		Description: "Reads the output of Google Benchmark, nvbench, go test -bench and HotSort, and tables with a\n" +
			"size column and a time column for each implementation. Several files become one run.\n" +
			"With no --as, it lists the series and prints a command to edit.\n\n" +
			"Examples:\n" +
			"  vkperf import results.json\n" +
			"  vkperf import times.csv --as 1-core=cpu --as roundtrip=gpu -o samples.csv",
		Flags: []cli.Flag{
			&cli.StringSliceFlag{Name: "as", Usage: "`VARIANT=PATTERN`: the series whose names hold PATTERN are resident, roundtrip, 1-core or all-cores; repeat it"},
			&cli.StringFlag{Name: "workload", Usage: "the workload's `NAME`", DefaultText: "from the series' names, or the file's"},
			&cli.StringFlag{Name: "unit", Usage: "the `UNIT` of times that have none: s, ms, us or ns"},
			&cli.StringFlag{Name: "size", Usage: "the `NAME` or number of the argument, axis or column that is the size; width*height for a product"},
			&cli.StringFlag{Name: "clock", Usage: "the `CLOCK` that timed the GPU, where the file does not say: host or device", DefaultText: "device for manual time, else host"},
			&cli.BoolFlag{Name: "separate-runs", Usage: "each file is from a process of its own; six give intervals", DisableDefaultText: true},
			&cli.StringFlag{Name: "backend", Usage: "the GPU's `API`, such as metal", DefaultText: "the file's, or gpu"},
			&cli.StringFlag{Name: "device", Usage: "the GPU's `NAME`, where the file gives none"},
			&cli.StringFlag{Name: "output", Aliases: []string{"o"}, Value: "-", Usage: "the sample `FILE` to write, in gzip if it ends in .gz", DefaultText: "standard output"},
			&cli.BoolFlag{Name: "force", Usage: "overwrite it if it exists", DisableDefaultText: true},
		},
		Action: runImport,
	}
}

func runImport(c *cli.Context) error {
	options, err := importOptions(c)
	if err != nil {
		return err
	}
	files, err := readForeign(c)
	if err != nil {
		return err
	}
	if len(options.Rules) == 0 {
		listSeries(c.App.Writer, files)
		suggestImport(c, files)
		return errors.New("nothing was written: say with --as which series is which")
	}
	result, err := convert.Convert(files, options)
	if errors.Is(err, convert.ErrNoMatch) {
		listSeries(c.App.ErrWriter, files)
	}
	if err != nil {
		return err
	}
	if err := writeImported(c, result.Set); err != nil {
		return err
	}
	describeImport(c.App.ErrWriter, result, options, c.String("output"))
	return nil
}

func importOptions(c *cli.Context) (convert.Options, error) {
	options := convert.Options{
		Workload: strings.TrimSpace(c.String("workload")), Backend: strings.ToLower(strings.TrimSpace(c.String("backend"))), Device: c.String("device"),
		UnitNs: foreign.UnitNs(c.String("unit")), Clock: convert.Clock(c.String("clock")), SeparateRuns: c.Bool("separate-runs"), Version: version(),
	}
	switch {
	case c.NArg() == 0:
		return options, usageError(c, errors.New("name a file of timings, or - for standard input"), false)
	case c.String("output") == "":
		return options, errors.New("-o needs a file's name")
	case c.IsSet("unit") && options.UnitNs == 0:
		return options, fmt.Errorf("--unit %q: want s, ms, us or ns", c.String("unit"))
	case c.IsSet("clock") && options.Clock != convert.HostClock && options.Clock != convert.DeviceClock:
		return options, fmt.Errorf("--clock %q: want host or device", options.Clock)
	case options.Backend == sample.BackendCPU:
		return options, errors.New("--backend names the GPU's API; the CPU's series are those of --as 1-core and --as all-cores")
	}
	for _, text := range c.StringSlice("as") {
		rule, err := convert.ParseRule(text)
		if err != nil {
			return options, err
		}
		options.Rules = append(options.Rules, rule)
	}
	return options, nil
}

func readForeign(c *cli.Context) ([]*foreign.File, error) {
	var files []*foreign.File
	paths, size := c.Args().Slice(), c.String("size")
	for i, path := range paths {
		if slices.Contains(paths[:i], path) {
			continue
		}
		err := sample.Open(path, c.App.Reader, func(name string, r io.Reader) error {
			file, err := foreign.Read(name, r, size)
			files = append(files, file)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	if size != "" && !slices.ContainsFunc(files, func(f *foreign.File) bool { return f.HasSize }) {
		listSeries(c.App.ErrWriter, files)
		return nil, fmt.Errorf("--size %q: no argument, axis or column of whole numbers has that name or number", size)
	}
	return files, nil
}

func writeImported(c *cli.Context, set sample.Set) error {
	name := c.String("output")
	if existing, err := os.Stat(name); err == nil && name != "-" {
		if slices.ContainsFunc(c.Args().Slice(), func(input string) bool { return sameFile(c, existing, input) }) {
			return fmt.Errorf("%s holds the timings, and would be overwritten; name another file with -o", name)
		}
	}
	out, err := createSampleFile(name, c.Bool("force"), c.App.Writer)
	if err != nil {
		return err
	}
	return errors.Join(sample.NewWriter(out, isGzipName(name)).Write(set), out.Close())
}

// suggestingImport rewords the error about a file that is not a sample file, if import can read it.
func suggestingImport(err error) error {
	other, ok := errors.AsType[*sample.NoHeaderError](err)
	if !ok || len(other.Missing) == 1 { // it was meant as a sample file
		return err
	}
	format := foreign.Detect(other.Opening)
	if format == "" {
		return err
	}
	return fmt.Errorf("%s is %s, not a sample file; convert it with: vkperf import %s", other.Path, format, pathWord(other.Path))
}
