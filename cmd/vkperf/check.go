package main

import (
	"errors"
	"io"
	"slices"

	"github.com/urfave/cli/v2"

	"vkperf/analyze"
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

// checkWorkloads must each be measured on every device.
var checkWorkloads = []string{"fill-copy", "managed"}

func runCheck(c *cli.Context) error {
	config, err := deviceConfig(c)
	if err = errors.Join(err, noArguments(c)); err != nil {
		return err
	}
	config.Workloads, config.Quick, config.Rounds = checkWorkloads, true, 1
	var devices []gpu.Info
	var set sample.Set
	_, err = measure(c, config, func(chosen []gpu.Info) (func(sample.Set) error, error) {
		devices = chosen[:len(chosen)-1] // not the CPU
		return func(more sample.Set) error {
			set.Series, set.Facts = append(set.Series, more.Series...), append(set.Facts, more.Facts...)
			return nil
		}, nil
	})
	var faults []string
	if errors.Is(err, collect.ErrNoGPU) {
		faults = append(faults, err.Error())
	} else if err != nil {
		return err
	}

	result := analyze.Analyze(set, analyze.Options{})
	table := report.NewTable(report.TextColumn("device"), report.TextColumn("workload"), report.FigureColumn("buffer"), report.FigureColumn("speed"))
	for _, d := range devices {
		if d.Type == gpu.Software && config.Devices == nil {
			faults = append(faults, deviceName(d)+" is not a GPU: is the GPU's driver broken? 'vkperf devices' says what was found")
		}
		for _, workload := range checkWorkloads {
			if i := slices.IndexFunc(result.Bandwidths, func(b *analyze.Bandwidth) bool {
				return b.Largest.Backend == string(d.API) && b.Largest.Device == d.Name && b.Largest.Workload == workload
			}); i >= 0 {
				s := result.Bandwidths[i].Largest
				table.Add(deviceName(d), workload, report.FormatSize(s.Size, "byte"), report.FormatBandwidth(s.BytesPerSecond.Value))
			} else {
				faults = append(faults, workload+" has no result on "+deviceName(d))
			}
		}
	}
	_, err = io.WriteString(c.App.Writer, table.Compact().Terminal(""))
	if err = errors.Join(err, report.Failures(c.App.Writer, result)); err != nil {
		return err
	}
	for _, fault := range faults {
		say(c.App.Writer, "%s", fault)
	}
	if len(faults)+len(result.Failures) > 0 {
		say(c.App.Writer, "FAILED")
		return errBad
	}
	say(c.App.Writer, "PASSED")
	return nil
}
