package main

import (
	"errors"
	"io"

	"github.com/urfave/cli/v2"

	"vkperf/analyze/verdict"
	"vkperf/collect"
	"vkperf/collect/sample"
	"vkperf/gpu"
	"vkperf/report"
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
	if err = errors.Join(err, noArguments(c)); err != nil {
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

	result := verdict.Analyze(set, verdict.Options{})
	health := verdict.CheckHealth(result.Result, config.Devices != nil)
	table := report.NewTable(report.TextColumn("device"), report.TextColumn("workload"), report.FigureColumn("buffer"), report.FigureColumn("speed"))
	for _, s := range health.Speeds {
		table.Add(report.DeviceName(s.Backend, s.Device, s.Software), s.Workload, report.FormatSize(s.Size, "byte"), report.FormatBandwidth(s.BytesPerSecond.Value))
	}
	_, err = io.WriteString(c.App.Writer, table.Compact().Terminal(""))
	if err = errors.Join(err, report.Failures(c.App.Writer, result)); err != nil {
		return err
	}
	for _, fault := range health.Faults {
		name := report.DeviceName(fault.Device.Backend, fault.Device.Device, fault.Device.Software)
		if fault.Kind == verdict.NotAGPU {
			say(c.App.Writer, "%s is not a GPU: is the GPU's driver broken? 'vkperf devices' says what was found", name)
		} else {
			say(c.App.Writer, "%s has no result on %s", fault.Workload, name)
		}
	}
	if !health.Passed {
		say(c.App.Writer, "FAILED")
		return errBad
	}
	say(c.App.Writer, "PASSED")
	return nil
}
