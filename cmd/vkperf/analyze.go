package main

import (
	"errors"
	"fmt"
	"io"
	"runtime/debug"

	"github.com/urfave/cli/v2"

	"vkperf/analyze/verdict"
	"vkperf/collect/sample"
	"vkperf/report"
	"vkperf/report/data"
	"vkperf/report/page"
)

func analyzeCommand() *cli.Command {
	return &cli.Command{
		Name:      "analyze",
		Usage:     "turn samples into verdicts, ratios, break-even sizes and margins",
		ArgsUsage: "FILE...",
		Description: "Reads sample files (- is standard input) and needs no GPU. Warnings go to standard error.\n" +
			"Exits 1 when a file holds a failed case.\n\n" +
			"Examples:\n" +
			"  vkperf analyze samples.csv\n" +
			"  vkperf analyze samples.csv --frame 3840x2160 --fps 60 --baseline vp9-mc=20.997M/s",
		Flags: append([]cli.Flag{
			&cli.StringFlag{Name: "format", Value: "table", Usage: "`FORMAT` of the output: table, json, csv or markdown"},
			&cli.BoolFlag{Name: "all", Usage: "add every series, section tree and skipped case to the table", DisableDefaultText: true},
		}, analysisFlags()...),
		Action: runAnalyze,
	}
}

func runAnalyze(c *cli.Context) error {
	detail := report.Evidence
	if c.Bool("all") {
		detail = report.Everything
	}
	write, ok := map[string]func(io.Writer, *verdict.Result) error{
		"table":    func(w io.Writer, r *verdict.Result) error { return report.Terminal(w, r, detail) },
		"json":     data.JSON,
		"markdown": func(w io.Writer, r *verdict.Result) error { return page.Markdown(w, r, "") },
		"csv": func(w io.Writer, r *verdict.Result) error {
			return errors.Join(data.CSV(w, r), report.Failures(c.App.ErrWriter, r)) // its rows leave them out
		},
	}[c.String("format")]
	if !ok {
		return fmt.Errorf("--format %q: want table, json, csv or markdown", c.String("format"))
	}
	result, err := analyzeFiles(c, c.Args().Slice())
	if err != nil {
		return err
	}
	if err := write(c.App.Writer, result); err != nil {
		return err
	}
	return concludeAnalysis(c, result)
}

// analyzeFiles reads sample files and answers the question that analysisFlags ask.
func analyzeFiles(c *cli.Context, paths []string) (*verdict.Result, error) {
	options, err := analysisOptions(c)
	if err != nil {
		return nil, err
	}
	if len(paths) == 0 {
		return nil, fmt.Errorf("name a sample file, or - for standard input; see '%s --help'", c.Command.HelpName)
	}
	set, err := readSamples(c, paths...)
	if err != nil {
		return nil, err
	}
	result := verdict.Analyze(set, options)
	if len(result.Series)+len(result.Failures) == 0 {
		err := errors.New("there are no samples to analyze")
		if len(result.Skips) > 0 {
			err = fmt.Errorf("%w: every case was skipped, the first because of this: %s", err, result.Skips[0].Reason)
		}
		return nil, errors.Join(err, report.Warnings(c.App.ErrWriter, result))
	}
	return result, nil
}

// readSamples reads files, and from then on keeps the garbage collector close behind.
// Samples hold no pointers, so that costs little time and saves much memory.
func readSamples(c *cli.Context, paths ...string) (sample.Set, error) {
	debug.SetGCPercent(30)
	return sample.ReadFiles(paths, c.App.Reader)
}

// concludeAnalysis prints a result's warnings, and returns errBad if it holds a failed case.
func concludeAnalysis(c *cli.Context, result *verdict.Result) error {
	if err := report.Warnings(c.App.ErrWriter, result); err != nil {
		return err
	}
	if len(result.Failures) > 0 {
		return errBad
	}
	return nil
}
