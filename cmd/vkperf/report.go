package main

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"vkperf/analyze/verdict"
	"vkperf/report/data"
	"vkperf/report/markdown"
	"vkperf/report/page"
	"vkperf/report/view"
)

func reportCommand() *cli.Command {
	return &cli.Command{
		Name:      "report",
		Usage:     "write one self-contained HTML page of verdicts and their evidence",
		ArgsUsage: "FILE...",
		Description: "Reads sample files (- is standard input) and needs no GPU. Several files stand side by side.\n" +
			"Exits 1 when a file holds a failed case; the report is still written, and shows that first.\n\n" +
			"Examples:\n" +
			"  vkperf report samples.csv\n" +
			"  vkperf report pi5.csv h100.csv.gz -o review.html --title 'VP9 offload' --fps 60\n" +
			"  vkperf report samples.csv --format markdown",
		Flags: append([]cli.Flag{
			&cli.StringFlag{Name: "output", Aliases: []string{"o"}, TakesFile: true, Usage: "`FILE` to write, or - for standard output",
				DefaultText: "report.html, or - for markdown"},
			&cli.StringFlag{Name: "title", Value: view.DefaultTitle, Usage: "`TEXT` at the top of the report"},
			&cli.StringFlag{Name: "format", Usage: "`FORMAT`: html, or markdown for the answer alone", DefaultText: "html, or markdown where -o ends in .md"},
		}, slices.Concat(filterFlags(), analysisFlags())...),
		Action: runReport,
	}
}

func runReport(c *cli.Context) error {
	format, name, write := c.String("format"), "report.html", writePage
	if strings.EqualFold(filepath.Ext(c.String("output")), ".md") {
		format = cmp.Or(format, "markdown")
	}
	switch format {
	case "", "html":
	case "markdown":
		name, write = "-", writeMarkdown
	default:
		return fmt.Errorf("--format %q: want html or markdown", format)
	}
	if c.IsSet("output") {
		name = c.String("output")
	}
	out, err := newOutput(c, name, c.Args().Slice())
	if err != nil {
		return err
	}
	result, err := analyzeFiles(c, c.Args().Slice())
	if err != nil {
		return err
	}
	if err := writeReport(c, out, write, result); err != nil {
		return err
	}
	return concludeAnalysis(c, result, view.Report(result, "", view.Verdicts))
}

// writeReport writes a result with writePage or writeMarkdown, under the command's --title if it has one.
func writeReport(c *cli.Context, out *output, write func(io.Writer, *verdict.Result, string) error, result *verdict.Result) error {
	err := out.replace(func(w io.Writer) error { return write(w, result, c.String("title")) })
	if err == nil && out.stream == nil {
		say(c.App.ErrWriter, "wrote %s", out.name)
	}
	return err
}

func writeMarkdown(w io.Writer, result *verdict.Result, title string) error {
	return markdown.Write(w, view.Report(result, title, view.Verdicts))
}

func writePage(w io.Writer, result *verdict.Result, title string) error {
	return page.Write(w, view.PageReport(result, title, data.VerdictsCSV))
}
