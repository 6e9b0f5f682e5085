package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/urfave/cli/v2"

	"vkperf/analyze/stats"
	"vkperf/collect/sample"
	"vkperf/collect/sample/convert"
	"vkperf/collect/sample/foreign"
)

const mostRows = 200

// sayColumns prints up to mostRows rows, indented and aligned.
func sayColumns(w io.Writer, rows [][]string) {
	var text strings.Builder
	aligned := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range rows[:min(len(rows), mostRows)] {
		for _, cell := range row {
			_, _ = io.WriteString(aligned, "\t"+sample.Printable(cell)) // a Builder cannot fail
		}
		_, _ = io.WriteString(aligned, "\n")
	}
	_ = aligned.Flush()
	for line := range strings.Lines(text.String()) {
		say(w, "%s", strings.TrimRight(line, " \n"))
	}
	if len(rows) > mostRows {
		say(w, "  and %d more", len(rows)-mostRows)
	}
}

func listSeries(w io.Writer, files []*foreign.File) {
	for _, f := range files {
		say(w, "%s is %s, with these series:", f.Name, f.Format)
		var rows [][]string
		notes := slices.Clone(f.Notes)
		for _, s := range f.Series {
			rows = append(rows, []string{s.Name, describeSizes(s), s.Device})
			if s.Err != nil && len(rows) <= mostRows && !slices.Contains(notes, s.Err.Error()) {
				notes = append(notes, s.Err.Error())
			}
		}
		sayColumns(w, rows)
		for _, note := range notes {
			say(w, "note: %s", note)
		}
	}
}

func describeSizes(s *foreign.Series) string {
	bySize := func(a, b *foreign.Timing) int { return cmp.Compare(a.Size, b.Size) }
	least, most := slices.MinFunc(s.Timings, bySize).Size, slices.MaxFunc(s.Timings, bySize).Size
	switch {
	case s.Err != nil:
		return "cannot be imported as it is; see below"
	case s.SizeFrom == "":
		return "no size"
	case least == most:
		return fmt.Sprintf("size %d, from %s", least, s.SizeFrom)
	}
	return fmt.Sprintf("sizes %d to %d, from %s", least, most, s.SizeFrom)
}

// suggestImport prints the user's command again, with blanks for what only they know.
func suggestImport(c *cli.Context, files []*foreign.File) {
	words := []string{"vkperf"}
	arguments, _ := c.App.Metadata[argumentsKey].([]string)
	for _, argument := range arguments {
		words = append(words, sample.ShellWord(argument))
	}
	for _, pattern := range convert.Patterns(files, c.Bool("separate-runs")) {
		words = append(words, "--as VARIANT="+sample.ShellWord(pattern))
	}
	lacksUnit := func(f *foreign.File) bool { return f.LikelyTimes()[0].LacksUnit() }
	if !c.IsSet("unit") && slices.ContainsFunc(files, lacksUnit) {
		words = append(words, "--unit UNIT")
	}
	if !c.IsSet("output") {
		words = append(words, "-o samples.csv")
	}
	say(c.App.Writer, "\nKeep the series that do one job, and replace each VARIANT with one of these:")
	sayColumns(c.App.Writer, [][]string{
		{sample.Resident, "on the GPU, with the data already there"},
		{sample.Roundtrip, "on the GPU, with the transfers both ways"},
		{sample.OneCore, "on one CPU core"},
		{sample.AllCores, "on several"},
	})
	say(c.App.Writer, "\n  %s\n", sample.Printable(strings.Join(words, " ")))
}

// describeImport says what each series became, and what the samples lack.
func describeImport(w io.Writer, result *convert.Result, options convert.Options, output string) {
	var rows [][]string
	seen := map[sample.Case]bool{}
	assumedHost, assumedDevice := false, false
	for _, c := range result.Choices {
		clock := ""
		if c.TimedByDevice {
			clock = "by the device's clock"
		}
		if c.Case.Backend != sample.BackendCPU && options.Clock == "" {
			assumedHost = assumedHost || c.File.Format == foreign.Table
			assumedDevice = assumedDevice || c.Series.Timings[0].Manual
		}
		if !seen[c.Case] {
			rows = append(rows, []string{c.Series.Name, "->", c.Case.Workload + " " + c.Case.Variant + " " + c.Case.Params, describeSizes(c.Series), clock})
		}
		seen[c.Case] = true
	}
	say(w, "Imported these series:")
	sayColumns(w, rows)
	note := func(holds bool, text string) {
		if holds {
			say(w, "note: %s", text)
		}
	}
	for _, text := range result.Notes {
		note(true, text)
	}
	note(assumedHost, "the GPU's times are taken as the host's; if they are from its own timer, such as CUDA events, add --clock device")
	note(assumedDevice, "manual time is taken as the device's; if the benchmark read the host's clock, add --clock host")
	note(result.HasFailures(), "a benchmark failed or gave a wrong output, and its case has no figure")
	note(result.Rounds < stats.MinRounds, fmt.Sprintf("there are no intervals; those take %d files of separate runs, and --separate-runs", stats.MinRounds))
	if output != "-" {
		say(w, "wrote %s; now run: vkperf report %s", output, pathWord(output))
	}
}

// pathWord spells a file's name for a command that the user may paste.
func pathWord(name string) string {
	switch {
	case name == "stdin":
		return sample.Stdin
	case strings.HasPrefix(name, "-"):
		name = "./" + name
	}
	return sample.Printable(sample.ShellWord(name))
}
