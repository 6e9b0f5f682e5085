package main

import (
	"errors"

	"github.com/urfave/cli/v2"

	"vkperf/kernels/file"
)

func initCommand() *cli.Command {
	return &cli.Command{
		Name:      "init",
		Usage:     "write a working kernel file and its sources, to edit into your own",
		ArgsUsage: "DIR",
		Description: `Makes DIR if need be, and never overwrites a file. The example needs a C
compiler, and for Vulkan glslangValidator or glslc.

Example:
   vkperf init mine
   vkperf run mine/kernel.toml --quick`,
		Action: func(c *cli.Context) error {
			if c.NArg() != 1 || c.Args().First() == "" {
				return errors.New("init takes one folder, as in 'vkperf init mine'")
			}
			path, err := file.WriteStarter(c.Args().First())
			if err != nil {
				return err
			}
			say(c.App.Writer, "Wrote %s and its sources. Measure it with:\n  vkperf run %[1]s --quick", path)
			return nil
		},
	}
}
