package main

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"vkperf/collect"
	"vkperf/gpu"
	"vkperf/report/data"
	"vkperf/report/terminal"
	"vkperf/report/view"
)

func devicesCommand() *cli.Command {
	return &cli.Command{
		Name:        "devices",
		Usage:       "list what can be measured here, and why not the rest",
		Description: "Examples:\n  vkperf devices\n  vkperf devices --format json",
		Flags:       []cli.Flag{&cli.StringFlag{Name: "format", Value: "table", Usage: "`FORMAT` of the output: table or json"}},
		Action: func(c *cli.Context) error {
			write, ok := map[string]func(io.Writer, collect.Inventory) error{"table": devicesTable, "json": devicesJSON}[c.String("format")]
			if !ok {
				return fmt.Errorf("--format %q: want table or json", c.String("format"))
			}
			if err := noArguments(c); err != nil {
				return err
			}
			return write(c.App.Writer, collect.Discover(c.Context, nil, collect.DefaultTimeout))
		},
	}
}

func noArguments(c *cli.Context) error {
	if c.Args().Present() {
		return usageError(c, fmt.Errorf("unexpected argument %q", c.Args().First()), false)
	}
	return nil
}

func devicesTable(w io.Writer, inventory collect.Inventory) error {
	table := view.NewTable()
	for _, title := range []string{"#", "back end", "device", "type", "API", "vendor", "driver"} {
		table.Columns = append(table.Columns, view.Column{Title: title, Prose: true})
	}
	for i, d := range inventory.Devices {
		table.AddText(strconv.Itoa(i), string(d.API), d.Name, string(d.Type), d.APIVersion, d.Vendor, d.Driver)
	}
	table.DropEmptyColumns()
	var text strings.Builder
	text.WriteString(terminal.Table(table, ""))
	for i, missing := range inventory.Missing {
		if i == 0 {
			text.WriteString("\nNot available:\n")
		}
		text.WriteString(terminal.Paragraph(fmt.Sprintf("  %-7s ", missing.Backend), missing.Reason))
	}
	_, err := io.WriteString(w, text.String())
	return err
}

type deviceJSON struct {
	Index             int      `json:"index"`
	Backend           gpu.API  `json:"backend"`
	Name              string   `json:"name"`
	Type              gpu.Type `json:"type"`
	Software          bool     `json:"software"`
	APIVersion        *string  `json:"api_version"`
	Vendor            *string  `json:"vendor"`
	Driver            *string  `json:"driver"`
	TimerResolutionNs *float64 `json:"timer_resolution_ns"`
	MemoryBytes       *uint64  `json:"memory_bytes"`
	MaxBufferBytes    *uint64  `json:"max_buffer_bytes"`
	MaxGroupSize      *uint32  `json:"max_group_size"`
	SharedBytes       *uint32  `json:"shared_bytes"`
	SubgroupSize      *uint32  `json:"subgroup_size"`
}

type missingJSON struct {
	Backend gpu.API `json:"backend"`
	Reason  string  `json:"reason"`
}

func devicesJSON(w io.Writer, inventory collect.Inventory) error {
	document := struct {
		Format      int           `json:"format"`
		Devices     []deviceJSON  `json:"devices"`
		Unavailable []missingJSON `json:"unavailable"`
	}{Format: data.JSONFormat, Unavailable: []missingJSON{}}
	for i, d := range inventory.Devices {
		document.Devices = append(document.Devices, deviceJSON{
			i, d.API, d.Name, d.Type, d.Type == gpu.Software, data.NullIfZero(d.APIVersion), data.NullIfZero(d.Vendor), data.NullIfZero(d.Driver), data.NullIfZero(d.TimerResolutionNs),
			data.NullIfZero(d.MemoryBytes), data.NullIfZero(d.MaxBufferBytes), data.NullIfZero(d.MaxGroupSize), data.NullIfZero(d.SharedBytes), data.NullIfZero(d.SubgroupSize),
		})
	}
	for _, missing := range inventory.Missing {
		document.Unavailable = append(document.Unavailable, missingJSON(missing))
	}
	return data.WriteJSON(w, document)
}
