// Command vkperf tells whether a kernel is worth running on a GPU, and from
// what batch size.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"vkperf/collect"
	"vkperf/collect/sample"
	"vkperf/collect/worker"
)

// Exit codes.
const (
	exitDone   = 0
	exitBad    = 1 // done, and something is wrong
	exitUnable = 2 // could not do the job
)

// errBad ends a command with exitBad, once the command has said what is wrong.
var errBad = errors.New("something is wrong")

// argumentsKey finds the command line, as it was typed, in the app's metadata.
const argumentsKey = "arguments"

func main() {
	worker.ServeIfChild()
	os.Exit(run(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// run is the whole program, as a function of its arguments and streams.
func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	app := newApp()
	app.Reader, app.Writer, app.ErrWriter = stdin, stdout, stderr
	app.Metadata = map[string]any{argumentsKey: args}
	ordered, err := flagsFirst(app, args)
	if err == nil {
		err = app.RunContext(ctx, append([]string{app.Name}, ordered...))
	}
	switch {
	case err == nil:
		return exitDone
	case errors.Is(err, errBad):
		return exitBad
	}
	say(stderr, "vkperf: %v", err)
	return exitUnable
}

func newApp() *cli.App {
	app := &cli.App{
		Name:    "vkperf",
		Usage:   "tell whether a kernel is worth running on a GPU, and from what batch size",
		Version: version(),
		Commands: []*cli.Command{
			runCommand(),
			devicesCommand(),
			collectCommand(),
			importCommand(),
			analyzeCommand(),
			reportCommand(),
			compareCommand(),
			diffCommand(),
			checkCommand(),
			initCommand(),
			completionCommand(),
		},
		Description:               "Examples:\n  vkperf run --quick\n  vkperf report samples.csv -o review.html",
		Action:                    noSuchCommand,
		DisableSliceFlagSeparator: true, // --param keeps its commas
		ExitErrHandler:            func(*cli.Context, error) {},
		OnUsageError:              usageError,
	}
	for _, command := range app.Commands {
		command.OnUsageError = usageError
		command.HideHelpCommand = true                                                                // a file may be called "help"
		if slices.Contains([]string{"run", "devices", "collect", "check", "compare"}, command.Name) { // they start children
			command.Before = func(*cli.Context) error { return collect.CheckAddressSpace() }
		}
	}
	return app
}

// noSuchCommand runs when the arguments name no command.
func noSuchCommand(c *cli.Context) error {
	if !c.Args().Present() {
		return cli.ShowAppHelp(c)
	}
	return usageError(c, fmt.Errorf("there is no command %q", c.Args().First()), false)
}

func usageError(c *cli.Context, err error, _ bool) error {
	return fmt.Errorf("%w; see '%s --help'", err, c.Command.HelpName)
}

// say prints a message that may hold users' text, which cannot then drive the
// terminal. There is nowhere to report a failure to print it.
func say(w io.Writer, format string, args ...any) {
	for line := range strings.SplitSeq(fmt.Sprintf(format, args...), "\n") {
		_, _ = fmt.Fprintln(w, sample.Printable(line))
	}
}
