package page

import (
	"cmp"
	"slices"
	"strconv"

	"vkperf/analyze"
	"vkperf/analyze/verdict"
	"vkperf/collect/sample"
	"vkperf/report"
)

// A key picks a colour and a shape from palette.css.
type key string

const cpuKey key = "cpu"

const paletteSize = 10

// A roster gives each device one name, colour and shape for the whole page.
type roster struct {
	names map[analyze.Target]string
	keys  map[analyze.Target]key
}

// newRoster adds the run to a device's name where several runs measured it.
func newRoster(runs []*analyze.Run, devices []*analyze.Device) roster {
	r := roster{map[analyze.Target]string{}, map[analyze.Target]key{}}
	runNames, gpus := nameRuns(runs), 0
	for _, same := range analyze.GroupBy(devices, func(d *analyze.Device) [2]string { return [2]string{d.Backend, d.Device} }) {
		k := cpuKey
		if same[0].Backend != sample.BackendCPU {
			k = key(strconv.Itoa(gpus % paletteSize))
			gpus++
		}
		for _, d := range same {
			r.keys[d.Target], r.names[d.Target] = k, deviceName(d.Backend, d.Device, d.Software)
			if len(same) > 1 {
				r.names[d.Target] += ", " + runNames[d.Run]
			}
		}
	}
	return r
}

var apiNames = map[string]string{"vulkan": "Vulkan", "opencl": "OpenCL", "cuda": "CUDA", "hip": "HIP", sample.BackendCPU: "CPU"}

func deviceName(backend, device string, software bool) string {
	return report.DeviceName("", report.Join(": ", cmp.Or(apiNames[backend], backend), device), software)
}

// nameRuns calls a run by its label, where that is short and its own.
func nameRuns(runs []*analyze.Run) map[string]string {
	const longestLabel = 32
	names := map[string]string{}
	for _, run := range runs {
		names[run.ID] = "run " + run.ID
		shared := slices.ContainsFunc(runs, func(other *analyze.Run) bool { return other != run && other.Label == run.Label })
		if run.Label != "" && len(run.Label) <= longestLabel && !shared {
			names[run.ID] = run.Label
		}
	}
	return names
}

func (r roster) key(c sample.Case) key { return cmp.Or(r.keys[analyze.TargetOf(c)], cpuKey) }

func (r roster) name(c sample.Case) string {
	return cmp.Or(r.names[analyze.TargetOf(c)], deviceName(c.Backend, c.Device, false))
}

// device returns a case's device, with its shape before it.
func (r roster) device(c sample.Case) line { return line{Key: r.key(c), Text: r.name(c)} }

// heading names something, and below it the device that it ran on.
func (r roster) heading(title string, c sample.Case) cell {
	device := r.device(c)
	device.Quiet = true
	return lines(line{Text: title, Strong: true}, device)
}

// caseHeading names a workload, with its params and a detail in small print.
func (r roster) caseHeading(c sample.Case, detail string) cell {
	name := r.heading(c.Workload, c)
	name.Lines[0].Aside = report.Join(between, c.Params, detail)
	return name
}

// checked says so in a heading where nothing checked the output.
func (c cell) checked(verified bool) cell {
	if !verified {
		c.Lines[len(c.Lines)-1].Text += between + "unverified"
	}
	return c
}

func (r roster) kernelHeading(k *verdict.Kernel) cell {
	return r.caseHeading(k.Case, "").checked(k.Verified)
}

// batchHeading names a kernel at one batch size.
func (r roster) batchHeading(k *verdict.Kernel, size uint64) cell {
	return r.caseHeading(k.Case, report.FormatSize(size, k.Unit)).checked(k.Verified)
}
