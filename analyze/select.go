package analyze

import (
	"cmp"
	"fmt"
	"strings"

	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

// Subset returns the series and facts of the wanted cases.
func Subset(set sample.Set, wanted func(sample.Case) bool) sample.Set {
	set.Series = lists.Filter(set.Series, func(s sample.Series) bool { return wanted(s.Case) })
	set.Facts = lists.Filter(set.Facts, func(f sample.Fact) bool { return wanted(f.Case) })
	return set
}

// MatchDevices returns the devices that have the name or, failing that, hold it, in any case.
func MatchDevices(devices []*Device, name string) []*Device {
	if exact := lists.Filter(devices, func(d *Device) bool { return strings.EqualFold(d.Device, name) }); len(exact) > 0 {
		return exact
	}
	return lists.Filter(devices, func(d *Device) bool {
		return name != "" && strings.Contains(strings.ToLower(d.Device), strings.ToLower(name))
	})
}

// MatchBackend returns the devices of a back end.
func MatchBackend(devices []*Device, backend string) []*Device {
	return lists.Filter(devices, func(d *Device) bool { return strings.EqualFold(d.Backend, backend) })
}

// Keep returns the samples of some of the devices, with the CPU's rows of their
// runs and of the runs that have no GPU.
func (r *Result) Keep(set sample.Set, devices []*Device) sample.Set {
	dropped, kept := map[string]bool{}, map[Target]bool{}
	for _, d := range r.Devices {
		dropped[d.Run] = dropped[d.Run] || d.Backend != sample.BackendCPU
	}
	for _, d := range devices {
		dropped[d.Run] = false
		for _, t := range []Target{d.Target, {d.Run, d.Backend, ""}, {d.Run, "", d.Device}} {
			kept[t] = true
		}
	}
	return Subset(set, func(c sample.Case) bool {
		onNoGPU := c.Backend == "" || c.Backend == sample.BackendCPU
		return !dropped[c.Run] && (onNoGPU || c.Run == "" || kept[TargetOf(c)])
	})
}

// Select keeps the GPUs that have one of the back ends and one of the names.
// An empty list allows any. It fails where a back end or a name matches nothing.
func Select(set sample.Set, backends, names []string) (sample.Set, error) {
	if len(backends)+len(names) == 0 {
		return set, nil
	}
	all := Overview(set)
	chosen := lists.Filter(all.Devices, func(d *Device) bool { return d.Backend != sample.BackendCPU })
	for _, flag := range []struct {
		name   string
		values []string
		match  func([]*Device, string) []*Device
	}{{"backend", backends, MatchBackend}, {"device", names, MatchDevices}} {
		var matched []*Device
		for _, value := range flag.values {
			found := flag.match(chosen, value)
			if len(found) == 0 {
				return set, fmt.Errorf("--%s %q matches none of these GPUs: %s", flag.name, value, cmp.Or(strings.Join(DeviceNames(chosen), "; "), "there are none"))
			}
			matched = append(matched, found...)
		}
		if len(flag.values) > 0 {
			chosen = matched
		}
	}
	return all.Keep(set, chosen), nil
}

// DeviceNames lists the devices' names, each once.
func DeviceNames(devices []*Device) []string {
	return lists.Distinct(lists.Map(devices, (*Device).Name))
}
