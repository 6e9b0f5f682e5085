package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"vkperf/report/terminal"
	"vkperf/report/view"
)

func runCommand() *cli.Command {
	return &cli.Command{
		Name:      "run",
		Usage:     "collect, print the verdicts, and write the report",
		ArgsUsage: "[WORKLOAD...]",
		Description: workloadHelp() + "\n-o names the sample file, and the HTML report goes beside it.\n\n" +
			"Examples:\n" +
			"  vkperf run --quick\n" +
			"  vkperf run my/kernel.toml -o idct.csv --fps 60",
		Flags: slices.Concat(collectFlags(), questionFlags(),
			[]cli.Flag{&cli.StringFlag{Name: "title", Value: view.DefaultTitle, Usage: "`TEXT` at the top of the report"}}),
		Action: runRun,
	}
}

func runRun(c *cli.Context) error {
	config, err := collectConfig(c)
	if err != nil {
		return err
	}
	if _, err := analysisOptions(c); err != nil {
		return err
	}
	if config.DryRun {
		return dryRun(c, config)
	}
	name := sampleName(c)
	if info, err := os.Stat(name); name == "-" || err == nil && !info.Mode().IsRegular() {
		return errors.New("run needs a file for the samples, to put the report beside; 'vkperf collect -o -' writes to standard output")
	}
	stem := name
	for range 2 { // .csv.gz
		if isSampleName(stem) {
			stem = strings.TrimSuffix(stem, filepath.Ext(stem))
		}
	}
	out, err := newOutput(c, stem+".html", []string{name})
	if err != nil {
		return err
	}
	if info, err := os.Stat(out.name); err == nil && info.Mode().IsRegular() && info.Size() > 0 && !c.Bool("force") {
		return fmt.Errorf("%s exists, and the report would replace it: name another file with -o, or overwrite it with --force", out.name)
	}
	if _, err := collectTo(c, config, name); err != nil {
		return err
	}
	result, err := analyzeFiles(c, []string{name})
	if err != nil {
		return err
	}
	detail := view.Verdicts
	if len(result.Headlines)+len(result.Pipelines) == 0 {
		detail = view.Evidence
	}
	document := view.Report(result, "", detail)
	if err := terminal.Write(c.App.Writer, document); err != nil {
		return err
	}
	outcome := concludeAnalysis(c, result, document)
	if err := writeReport(c, out, writePage, result); err != nil {
		return err
	}
	return outcome
}
