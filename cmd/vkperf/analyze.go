package main

import (
	"errors"
	"fmt"
	"runtime/debug"
	"slices"

	"github.com/urfave/cli/v2"

	"vkperf/analyze/verdict"
	"vkperf/collect/sample"
	"vkperf/report/data"
	"vkperf/report/markdown"
	"vkperf/report/terminal"
	"vkperf/report/view"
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
			&cli.BoolFlag{Name: "all", Usage: "add every series and section tree to the table, and cut nothing short", DisableDefaultText: true},
		}, slices.Concat(filterFlags(), analysisFlags())...),
		Action: runAnalyze,
	}
}

func runAnalyze(c *cli.Context) error {
	detail := view.Evidence
	if c.Bool("all") {
		detail = view.Everything
	}
	format := c.String("format")
	if !slices.Contains([]string{"table", "json", "csv", "markdown"}, format) {
		return fmt.Errorf("--format %q: want table, json, csv or markdown", format)
	}
	result, err := analyzeFiles(c, c.Args().Slice())
	if err != nil {
		return err
	}
	var document view.Document
	switch format {
	case "table":
		document = view.Report(result, "", detail)
		err = terminal.Write(c.App.Writer, document)
	case "markdown":
		document = view.Report(result, "", view.Verdicts)
		err = markdown.Write(c.App.Writer, document)
	case "json":
		document, err = view.Problems(result), data.JSON(c.App.Writer, result)
	case "csv":
		document = view.Problems(result)
		err = errors.Join(data.CSV(c.App.Writer, result), terminal.Write(c.App.ErrWriter, document)) // its rows leave failures out
	}
	if err != nil {
		return err
	}
	return concludeAnalysis(c, result, document)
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
	set, err = filterSamples(c, set)
	if err != nil {
		return nil, err
	}
	result := verdict.Analyze(set, options)
	if len(result.Series)+len(result.Failures) == 0 {
		err := errors.New("there are no samples to analyze")
		if len(result.Skips) > 0 {
			err = fmt.Errorf("%w: every case was skipped, the first because of this: %s", err, result.Skips[0].Reason)
		}
		return nil, errors.Join(err, terminal.WriteWarnings(c.App.ErrWriter, view.Problems(result)))
	}
	return result, nil
}

// readSamples reads files, and from then on keeps the garbage collector close behind.
// Samples hold no pointers, so that costs little time and saves much memory.
func readSamples(c *cli.Context, paths ...string) (sample.Set, error) {
	debug.SetGCPercent(30)
	set, err := sample.ReadFiles(paths, c.App.Reader)
	return set, suggestingImport(err)
}

// concludeAnalysis prints a document's warnings, and returns errBad if its result holds a failed case.
func concludeAnalysis(c *cli.Context, result *verdict.Result, document view.Document) error {
	if err := terminal.WriteWarnings(c.App.ErrWriter, document); err != nil {
		return err
	}
	if len(result.Failures) > 0 {
		return errBad
	}
	return nil
}
