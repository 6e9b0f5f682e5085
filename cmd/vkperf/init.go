package main

import (
	"errors"

	"github.com/urfave/cli/v2"

	"vkperf/kernels/file/starter"
)

func initCommand() *cli.Command {
	return &cli.Command{
		Name:      "init",
		Usage:     "write a kernel file for your shader, or a working example",
		ArgsUsage: "DIR",
		Description: `Makes DIR if need be, and never overwrites a file. With --from, the kernel file
binds that shader as it is, and marks what it had to guess. The example needs a C
compiler, and for Vulkan glslangValidator or glslc.

Examples:
   vkperf init mine
   vkperf init blur --from shaders/blur.comp -D RADIUS=3 -I shaders/common`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "from", Usage: "read the interface of `SHADER`: GLSL, HLSL, Slang, WGSL, SPIR-V, OpenCL, CUDA or HIP", TakesFile: true},
			&cli.StringFlag{Name: "entry", Usage: "take the kernel `NAME`, where the source has several"},
			&cli.StringSliceFlag{Name: "define", Aliases: []string{"D"}, Usage: "define a macro, as `NAME=TEXT` (repeat it)"},
			&cli.StringSliceFlag{Name: "include", Aliases: []string{"I"}, Usage: "look for includes in `DIR` (repeat it)"},
		},
		Action: func(c *cli.Context) error {
			if c.NArg() != 1 || c.Args().First() == "" {
				return errors.New("init takes one folder, as in 'vkperf init mine'")
			}
			if !c.IsSet("from") {
				return initExample(c)
			}
			shader := starter.Shader{Path: c.String("from"), Entry: c.String("entry"), Defines: c.StringSlice("define"), Include: c.StringSlice("include")}
			path, err := starter.WriteFor(c.Args().First(), shader)
			if err != nil {
				return err
			}
			say(c.App.Writer, "Wrote %s, and reference.c beside it. Correct the lines that say \"guess\", and then:\n"+
				"  vkperf collect %[1]s --dry-run\n  vkperf run %[1]s --quick", path)
			return nil
		},
	}
}

func initExample(c *cli.Context) error {
	if c.NumFlags() > 0 {
		return errors.New("--entry, -D and -I describe a shader: name it with --from")
	}
	path, err := starter.WriteExample(c.Args().First())
	if err != nil {
		return err
	}
	say(c.App.Writer, "Wrote %s and its sources. Measure it with:\n  vkperf run %[1]s --quick", path)
	return nil
}
