package main

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"vkperf/analyze"
	"vkperf/analyze/verdict"
	"vkperf/collect/sample"
	"vkperf/kernels"
)

// analysisFlags are those of every command that analyzes samples.
func analysisFlags() []cli.Flag {
	return append([]cli.Flag{
		&cli.StringFlag{Name: "frame", DefaultText: "as collected, or " + verdict.ReferenceFrame.String(), Usage: "frame size, as `WIDTHxHEIGHT`"},
		&cli.StringFlag{Name: "fps", DefaultText: "as collected, or " + strconv.Itoa(verdict.DefaultFPS), Usage: "frames a second: a `RATE` such as 60, 29.97 or 30000/1001"},
	}, questionFlags()...)
}

// questionFlags are the analysisFlags that collect does not have too.
func questionFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "batch", Usage: "decide at `N` units, such as 4096 or 64K", DefaultText: "one frame, or the largest size"},
		&cli.StringSliceFlag{Name: "baseline", Usage: "a CPU rate in place of the measured one, as `WORKLOAD=20.997M/s`"},
		&cli.StringFlag{Name: "unit-cost", Usage: "GPU `TIME` for one unit, such as 100ns, to find the batch that amortises the floor"},
	}
}

// filterFlags are those of the commands that read a part of their sample files.
func filterFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringSliceFlag{Name: "backend", Usage: "keep only the GPUs of these back ends: a `LIST` such as vulkan,cuda", DefaultText: "all"},
		&cli.StringSliceFlag{Name: "device", Usage: "keep only the GPUs with this `NAME`, or a part of it", DefaultText: "all"},
	}
}

// filterSamples applies filterFlags. Under run, the flags of those names have already chosen what was collected.
func filterSamples(c *cli.Context, set sample.Set) (sample.Set, error) {
	if c.Command.Name == "run" {
		return set, nil
	}
	backends := strings.FieldsFunc(strings.Join(c.StringSlice("backend"), ","), func(r rune) bool { return r == ',' || r == ' ' })
	return analyze.Select(set, backends, c.StringSlice("device"))
}

// analysisOptions reads analysisFlags.
func analysisOptions(c *cli.Context) (verdict.Options, error) {
	var o verdict.Options
	err := errors.Join(
		parseFlag(c, "frame", parseFrame, &o.Frame),
		parseFlag(c, "fps", parseFPS, &o.FPS),
		parseFlag(c, "batch", kernels.ParseSize, &o.Batch),
		parseFlag(c, "unit-cost", parseNanoseconds, &o.UnitCostNs))
	if err != nil {
		return o, err
	}
	o.Baselines, err = parseBaselines(c.StringSlice("baseline"))
	return o, err
}

// parseFlag reads a flag into value, if the user gave it.
func parseFlag[T any](c *cli.Context, name string, parse func(string) (T, error), value *T) (err error) {
	if !c.IsSet(name) {
		return nil
	}
	*value, err = parse(strings.TrimSpace(c.String(name)))
	if err != nil {
		return fmt.Errorf("--%s %q: %w", name, c.String(name), err)
	}
	return nil
}

func parseFrame(text string) (verdict.Frame, error) {
	frame, err := kernels.ParseFrame(text)
	return verdict.Frame{Width: int(frame.Width), Height: int(frame.Height)}, err
}

// parseScaled reads a positive number and one of the suffixes, and returns their product.
func parseScaled(text string, scales map[string]float64) (float64, bool) {
	parts := regexp.MustCompile(`^([0-9.]+(?:[eE][-+]?[0-9]+)?) *(.*)$`).FindStringSubmatch(text)
	if parts == nil {
		return 0, false
	}
	number, err := strconv.ParseFloat(parts[1], 64)
	value := number * scales[parts[2]]
	return value, err == nil && value > 1e-30 && value < 1e30
}

func parseFPS(text string) (float64, error) {
	plain := map[string]float64{"": 1}
	framesText, secondsText, isFraction := strings.Cut(text, "/")
	if !isFraction {
		secondsText = "1"
	}
	frames, framesOK := parseScaled(framesText, plain)
	seconds, secondsOK := parseScaled(secondsText, plain)
	if !framesOK || !secondsOK {
		return 0, errors.New("want a rate above 0, such as 60, 29.97 or 30000/1001")
	}
	return frames / seconds, nil
}

func parseNanoseconds(text string) (float64, error) {
	ns, ok := parseScaled(text, map[string]float64{"ps": 1e-3, "ns": 1, "us": 1e3, "µs": 1e3, "μs": 1e3, "ms": 1e6, "s": 1e9})
	if !ok {
		return 0, errors.New("want a time above 0 with its unit, such as 100ns or 1.5us")
	}
	return ns, nil
}

// parseRate reads units a second, or the time for one unit.
func parseRate(text string) (float64, bool) {
	if ns, err := parseNanoseconds(text); err == nil {
		return 1e9 / ns, true
	}
	scales := map[string]float64{"/s": 1}
	for prefix, scale := range map[string]float64{"k": 1e3, "K": 1e3, "M": 1e6, "G": 1e9, "T": 1e12} {
		scales[prefix], scales[prefix+"/s"] = scale, scale
	}
	return parseScaled(text, scales)
}

func parseBaselines(flags []string) (map[string]float64, error) {
	rates := map[string]float64{}
	for _, flag := range flags {
		for pair := range strings.SplitSeq(flag, ",") {
			workload, rateText, _ := strings.Cut(pair, "=")
			workload = strings.TrimSpace(workload)
			rate, ok := parseRate(strings.TrimSpace(rateText))
			if !ok || workload == "" {
				return nil, fmt.Errorf("--baseline %q: want a workload and its rate or time a unit, such as vp9-mc=20.997M/s or vp9-mc=47.6ns", flag)
			}
			if earlier, twice := rates[workload]; twice && earlier != rate {
				return nil, fmt.Errorf("--baseline gives %s two rates", workload)
			}
			rates[workload] = rate
		}
	}
	return rates, nil
}
