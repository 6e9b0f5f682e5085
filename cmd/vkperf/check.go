package main

import (
	"errors"

	"github.com/urfave/cli/v2"

	"vkperf/analyze"
	"vkperf/analyze/verdict"
	"vkperf/collect"
	"vkperf/collect/sample"
	"vkperf/gpu"
	"vkperf/report/terminal"
	"vkperf/report/view"
)

func checkCommand() *cli.Command {
	return &cli.Command{
		Name:  "check",
		Usage: "a few seconds' health check of the GPU: PASSED or FAILED",
		Description: "Fills, copies and reads back memory on each device, and verifies every element. A GPU under 1 GiB/s has stalled.\n" +
			"It passes only on hardware, unless --device names a software device. Exits 1 when it fails.\n\n" +
			"Examples:\n  vkperf check\n  vkperf check --backend cuda --device H100",
		Flags:  deviceFlags(),
		Action: runCheck,
	}
}

func runCheck(c *cli.Context) error {
	config, err := deviceConfig(c)
	err = errors.Join(err, noArguments(c))
	if err != nil {
		return err
	}
	config.Workloads, config.Quick, config.Rounds = verdict.HealthWorkloads, true, 1
	var set sample.Set
	_, err = measure(c, config, func([]gpu.Info) (func(sample.Set) error, error) {
		return func(more sample.Set) error {
			set.Series, set.Facts = append(set.Series, more.Series...), append(set.Facts, more.Facts...)
			return nil
		}, nil
	})
	if errors.Is(err, collect.ErrNoGPU) {
		say(c.App.Writer, "%s", err)
	} else if err != nil {
		return err
	}

	measured := analyze.Measure(set)
	health := verdict.CheckHealth(measured, config.Devices != nil)
	if err := terminal.Write(c.App.Writer, view.Health(measured, health)); err != nil || health.Passed {
		return err
	}
	return errBad
}
