package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"vkperf/analyze/verdict"
	"vkperf/collect"
	"vkperf/collect/protocol"
	"vkperf/collect/sample"
	"vkperf/kernels"
	"vkperf/kernels/builtin"
)

func workloadHelp() string {
	text := "A WORKLOAD is the path of a kernel file (see 'vkperf init') or a pipeline file, or one of these. None means all of them.\n\n"
	for _, w := range builtin.All() {
		text += fmt.Sprintf("  %-10s %s", w.Name, w.Summary)
		for _, p := range w.Params {
			text += fmt.Sprintf("\n  %-10s   --param %s=%s", "", p.Name, strings.Join(p.Values, ","))
		}
		text += "\n"
	}
	return text + "\nAll but dispatch also take --param cache=warm,cold  inflight=N  queue=in-order,out-of-order.\n" +
		"A kernel's best way of running is found for you. To force one: --param wait=idle,fence,poll  launch=graph\n" +
		"memory=" + strings.Join(protocol.Memories, ",") + "  chunks=N  fps=N.\n" +
		"A pipeline also runs the placements of --param on=all or on=ggcg, with c or g for each stage.\n"
}

// deviceFlags choose what is measured on.
func deviceFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringSliceFlag{Name: "backend", Usage: "a `LIST` from " + strings.Join(collect.Backends(), ","), DefaultText: "all"},
		&cli.StringSliceFlag{Name: "device", Usage: "part of a `NAME`, or an index from 'vkperf devices'", DefaultText: "all hardware"},
		&cli.StringFlag{Name: "timeout", Usage: "how long a driver may hang, as a `TIME`", DefaultText: collect.DefaultTimeout.String()},
	}
}

// collectFlags are those of collect and run.
func collectFlags() []cli.Flag {
	return append(deviceFlags(),
		&cli.StringFlag{Name: "output", Aliases: []string{"o"}, TakesFile: true, Usage: "`FILE` for the samples: .csv, .csv.gz, or - for standard output",
			DefaultText: "vkperf-DATE-TIME.csv"},
		&cli.BoolFlag{Name: "force", Usage: "overwrite that file, and those of --save", DisableDefaultText: true},
		&cli.BoolFlag{Name: "quick", Usage: "3 short rounds, fewer sizes, and no pacing", DisableDefaultText: true},
		&cli.StringSliceFlag{Name: "sizes", Aliases: []string{"blocks"}, Usage: "batch `SIZES`: 32400, 1K,64K, 1K..1M, 128..4096+128 or 1280x720",
			DefaultText: "each workload's sweep"},
		&cli.StringSliceFlag{Name: "param", Usage: "measure these values of a param, as `KEY=V1,V2`"},
		&cli.StringFlag{Name: "search", Usage: "the `TIME` for finding a kernel file's best params, where they make over 8 combinations",
			DefaultText: "60s, or 5s with --quick"},
		&cli.StringFlag{Name: "frame", Usage: "the frame that is paced and judged, as `WIDTHxHEIGHT`", DefaultText: verdict.ReferenceFrame.String()},
		&cli.StringFlag{Name: "fps", Usage: "frames a second: a `RATE` such as 60, 29.97 or 30000/1001", DefaultText: strconv.Itoa(verdict.DefaultFPS)},
		&cli.StringFlag{Name: "cores", Usage: "the `N` cores that your program can spare", DefaultText: "all"},
		&cli.StringFlag{Name: "rounds", Usage: "`N` fresh processes for each device", DefaultText: strconv.Itoa(collect.DefaultRounds)},
		&cli.StringFlag{Name: "iters", Usage: "`N` samples a round", DefaultText: "until the median is tight"},
		&cli.StringFlag{Name: "warmup", Usage: "`N` executions before them", DefaultText: "until times settle"},
		&cli.StringFlag{Name: "sustain", Usage: "hold the deciding size for a `TIME`, such as 8s, in each variant and round"},
		&cli.StringFlag{Name: "with", Usage: "in a mixed run, the cores run this other `WORKLOAD`"},
		&cli.StringFlag{Name: "spv", TakesFile: true, Usage: "a SPIR-V `FILE` to run in place of vp9-mc's or dispatch's shader"},
		&cli.StringFlag{Name: "seed", Usage: "`N` fixes the input", DefaultText: strconv.Itoa(collect.DefaultSeed)},
		&cli.BoolFlag{Name: "dry-run", Usage: "compile and bind each kernel, and execute nothing", DisableDefaultText: true},
		&cli.StringFlag{Name: "save", TakesFile: true, Usage: "write expected and actual outputs into `DIR`, and pictures of where images differ"},
		&cli.StringFlag{Name: "label", Usage: "`TEXT` to know the run by"},
		&cli.StringFlag{Name: "max-dispatch", Usage: "skip a case whose execution would take longer than `TIME`",
			DefaultText: protocol.DefaultMaxDispatch.String() + " on a GPU"},
		&cli.StringFlag{Name: "max-memory", Usage: "skip a case that would need more of the host's `BYTES`, such as 4G", DefaultText: "two thirds of what is free"},
	)
}

// deviceConfig reads deviceFlags into a Config that has the defaults otherwise.
func deviceConfig(c *cli.Context) (collect.Config, error) {
	config := collect.Config{
		Settings: protocol.Settings{Seed: collect.DefaultSeed, Warmup: -1},
		Devices:  c.StringSlice("device"), Version: version(),
	}
	for _, list := range c.StringSlice("backend") {
		for name := range strings.SplitSeq(list, ",") {
			config.Backends = append(config.Backends, strings.ToLower(strings.TrimSpace(name)))
		}
	}
	return config, parseFlag(c, "timeout", parseDuration, &config.Timeout)
}

func collectConfig(c *cli.Context) (collect.Config, error) {
	config, err := deviceConfig(c)
	config.Workloads, config.With, config.Shader = c.Args().Slice(), c.String("with"), c.String("spv")
	config.Quick, config.VerifyOnly, config.Label = c.Bool("quick"), c.Bool("verify-only"), c.String("label")
	config.Command = recordedCommand(c.App.Metadata[argumentsKey].([]string))
	config.DryRun, config.SaveDir = c.Bool("dry-run"), c.String("save")
	err = errors.Join(err,
		parseFlag(c, "frame", kernels.ParseFrame, &config.Frame),
		parseFlag(c, "fps", parseFPS, &config.FPS),
		parseFlag(c, "cores", countFrom(1, 1<<16), &config.Cores),
		parseFlag(c, "rounds", countFrom(1, 10_000), &config.Rounds),
		parseFlag(c, "iters", countFrom(1, 10_000_000), &config.Iters),
		parseFlag(c, "warmup", countFrom(0, 10_000_000), &config.Warmup),
		parseFlag(c, "seed", parseSeed, &config.Seed),
		parseFlag(c, "search", parseDuration, &config.Search),
		parseFlag(c, "sustain", parseDuration, &config.Sustain),
		parseFlag(c, "max-dispatch", parseDuration, &config.MaxDispatch),
		parseFlag(c, "max-memory", kernels.ParseSize, &config.MaxMemory))
	if err != nil {
		return config, err
	}
	if c.IsSet("sizes") {
		config.Sizes, config.FrameSizes, err = kernels.ParseSizesAndFrames(strings.Join(c.StringSlice("sizes"), ","))
		if err != nil {
			return config, fmt.Errorf("--sizes: %w", err)
		}
	}
	config.Params, err = parseParams(c.StringSlice("param"))
	return config, err
}

func countFrom(least, most int) func(string) (int, error) {
	return func(text string) (int, error) {
		n, err := strconv.Atoi(text)
		if err != nil || n < least || n > most {
			return 0, fmt.Errorf("want a whole number from %d to %d", least, most)
		}
		return n, nil
	}
}

// parseSeed also takes a seed as the sample file has it, after an s.
func parseSeed(text string) (uint64, error) {
	seed, err := strconv.ParseUint(strings.TrimPrefix(text, "s"), 10, 64)
	if err != nil {
		return 0, errors.New("want a whole number from 0 to 2^64 - 1")
	}
	return seed, nil
}

func parseDuration(text string) (time.Duration, error) {
	d, err := time.ParseDuration(text)
	if err != nil || d <= 0 || d > 24*time.Hour {
		return 0, errors.New("want a time of up to 24h with its unit, such as 500ms or 8s")
	}
	return d, nil
}

func parseParams(flags []string) (map[string][]string, error) {
	params := map[string][]string{}
	for _, flag := range flags {
		key, values, _ := strings.Cut(flag, "=")
		key = strings.TrimSpace(key)
		for value := range strings.SplitSeq(values, ",") {
			value = strings.TrimSpace(value)
			if key == "" || len(strings.Fields(value)) != 1 || strings.Contains(value, "=") {
				return nil, fmt.Errorf("--param %q: want KEY=VALUE or KEY=V1,V2, and a --param for each key", flag)
			}
			if !slices.Contains(params[key], value) {
				params[key] = append(params[key], value)
			}
		}
	}
	return params, nil
}

// recordedCommand is the command line as a shell would take it again. Absolute
// paths may name a user, so they are cut to what lies below the current folder, or to the file's name.
func recordedCommand(args []string) string {
	here, _ := os.Getwd() // without it, every path is cut to its last part
	words := []string{"vkperf"}
	for _, arg := range args {
		flag, path := "", arg
		if name, value, joined := strings.Cut(arg, "="); joined && strings.HasPrefix(arg, "-") {
			flag, path = name+"=", value
		}
		if filepath.IsAbs(path) {
			below, err := filepath.Rel(here, path)
			if err != nil || !filepath.IsLocal(below) || here == filepath.Dir(here) {
				below = filepath.Base(path)
			}
			arg = flag + below
		}
		words = append(words, sample.ShellWord(arg))
	}
	return strings.Join(words, " ")
}
