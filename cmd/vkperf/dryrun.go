package main

import (
	"errors"
	"strings"

	"github.com/urfave/cli/v2"

	"vkperf/collect"
)

// dryRun prints a line for each kernel on each GPU. It fails if one gives an error, or is skipped on all of them.
func dryRun(c *cli.Context, config collect.Config) (err error) {
	run, err := collect.Prepare(c.Context, config)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, run.Close()) }()
	attempts, err := run.DryRun(c.Context)
	bound, failed := map[string]bool{}, false
	for _, a := range attempts {
		result := "compiles and binds"
		switch {
		case a.Failure != "":
			result, failed = "FAILED: "+a.Failure, true
		case a.Skipped != "":
			result = "skipped: " + a.Skipped
		default:
			bound[a.Workload] = true
		}
		say(c.App.Writer, "%s on %s: %s", strings.TrimSpace(a.Workload+" "+a.Params), deviceName(a.Device), result)
	}
	for _, a := range attempts {
		failed = failed || !bound[a.Workload]
	}
	if err == nil && failed {
		return errBad
	}
	return err
}
