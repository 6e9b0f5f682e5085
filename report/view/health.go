package view

import (
	"vkperf/analyze"
	"vkperf/analyze/verdict"
	"vkperf/collect/sample/lists"
)

// Health words the outcome of a health check. Its last line is PASSED or FAILED.
func Health(measured *analyze.Result, h verdict.Health) Document {
	r := report{Result: &verdict.Result{Result: measured}, deviceNames: nameDevices(measured.Runs, measured.Devices)}
	speeds := NewTable(figures("Device"), prose("Workload"), figures("Buffer"), figures("Speed"))
	for _, s := range h.Speeds {
		speeds.AddText(DeviceName(s.Backend, s.Device, s.Software), s.Workload, formatSize(s.Size, s.Unit), formatBandwidth(s.BytesPerSecond.Value))
	}
	alerts := r.failureAlerts()
	for _, text := range lists.Map(h.Faults, faultText) {
		alerts = append(alerts, Alert{Tone: red, Text: text})
	}
	outcome := Alert{Tone: red, Title: "FAILED"}
	if h.Passed {
		outcome = Alert{Tone: green, Title: "PASSED"}
	}
	return finisher{}.finish(Document{Sections: []Section{{Blocks: []Block{{Table: speeds}, {Alerts: append(alerts, outcome)}}}}})
}

func faultText(f verdict.Fault) string {
	name := DeviceName(f.Device.Backend, f.Device.Device, f.Device.Software)
	if f.Kind == verdict.NotAGPU {
		return name + " is not a GPU: is the GPU's driver broken? 'vkperf devices' says what was found"
	}
	return f.Workload + " has no result on " + name
}
