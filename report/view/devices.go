package view

import (
	"cmp"
	"slices"
	"strconv"

	"vkperf/analyze"
	"vkperf/analyze/verdict"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

// A Style stands for a colour and a shape: "cpu", or a number below styles.
type Style string

// CPUStyle is that of every CPU.
const CPUStyle Style = "cpu"

// TransferStyle is that of data on its way between the CPU and a GPU.
const TransferStyle Style = "transfer"

const styles = 10

// deviceNames gives each device one name and style for the whole document.
type deviceNames map[analyze.Target]Line

// nameDevices adds the run to a device's name where several runs measured it.
func nameDevices(runs []*analyze.Run, devices []*analyze.Device) deviceNames {
	names, runNames, gpus := deviceNames{}, nameRuns(runs), 0
	// Where every GPU is software an alert says so, and short names need not.
	hasHardware := slices.ContainsFunc(devices, func(d *analyze.Device) bool { return d.Backend != sample.BackendCPU && !d.Software })
	short := shortNames(devices, hasHardware)
	for _, same := range lists.GroupBy(devices, func(d *analyze.Device) [2]string { return [2]string{d.Backend, d.Device} }) {
		style := CPUStyle
		if same[0].Backend != sample.BackendCPU {
			style = Style(strconv.Itoa(gpus % styles))
			gpus++
		}
		for _, d := range same {
			name := longName(d.Backend, d.Device, d.Software)
			if len(same) > 1 {
				name += ", " + runNames[d.Run]
			}
			names[d.Target] = Line{Style: style, Text: name, Short: short[d.Target]}
		}
	}
	return names
}

// ShortNames returns the names by which warnings call the devices: the back
// end, with a number where several devices or runs have the same one.
func ShortNames(r *verdict.Result) map[analyze.Target]string { return shortNames(r.Devices, true) }

func shortNames(devices []*analyze.Device, saySoftware bool) map[analyze.Target]string {
	names := map[analyze.Target]string{}
	for _, same := range lists.GroupBy(devices, func(d *analyze.Device) string { return d.Backend }) {
		for i, d := range same {
			name := d.Backend
			if len(same) > 1 {
				name += ":" + strconv.Itoa(i+1)
			}
			names[d.Target] = DeviceName(name, "", saySoftware && d.Software)
		}
	}
	return names
}

// DeviceName names a device with its back end, and says so if it is software.
func DeviceName(backend, device string, software bool) string {
	if software {
		return join(" ", backend, device, "(software)")
	}
	return join(" ", backend, device)
}

var apiNames = map[string]string{"vulkan": "Vulkan", "opencl": "OpenCL", "cuda": "CUDA", "hip": "HIP", sample.BackendCPU: "CPU"}

func apiName(backend string) string { return cmp.Or(apiNames[backend], backend) }

func longName(backend, device string, software bool) string {
	return DeviceName("", join(": ", apiName(backend), device), software)
}

// nameRuns calls a run by its label, where that is short and its own.
func nameRuns(runs []*analyze.Run) map[string]string {
	const longestLabel = 32
	names := map[string]string{}
	for _, same := range lists.GroupBy(runs, func(run *analyze.Run) string { return run.Label }) {
		for _, run := range same {
			names[run.ID] = "run " + run.ID
			if run.Label != "" && len(run.Label) <= longestLabel && len(same) == 1 {
				names[run.ID] = run.Label
			}
		}
	}
	return names
}

// device returns a case's device, with its style.
func (n deviceNames) device(c sample.Case) Line {
	if name, ok := n[analyze.TargetOf(c)]; ok {
		return name
	}
	return Line{Style: CPUStyle, Text: longName(c.Backend, c.Device, false)}
}

func (n deviceNames) style(c sample.Case) Style { return n.device(c).Style }

func (n deviceNames) name(c sample.Case) string { return n.device(c).Text }

// heading names something, and below it the device that it ran on.
func (n deviceNames) heading(title string, c sample.Case) Cell {
	device := n.device(c)
	device.Quiet = true
	return lines(Line{Text: title, Strong: true}, device)
}

// caseHeading names a workload, with its params and a detail in small print.
func (n deviceNames) caseHeading(c sample.Case, detail string) Cell {
	name := n.heading(c.Workload, c)
	name.Lines[0].Aside = join(between, c.Params, detail)
	return name
}

// checked says so in a heading where nothing checked the output.
func (c Cell) checked(verified bool) Cell {
	if !verified {
		c.Lines[0].Aside = join(between, c.Lines[0].Aside, "unverified")
	}
	return c
}

func (n deviceNames) kernelHeading(k *verdict.Kernel) Cell {
	return n.caseHeading(k.Case, "").checked(k.Verified)
}

// batchHeading names a kernel at one batch size.
func (r report) batchHeading(k *verdict.Kernel, size uint64) Cell {
	return r.caseHeading(k.Case, sizeNamesOf(r.Facts, k.Case, k.Unit).name(size)).checked(k.Verified)
}
