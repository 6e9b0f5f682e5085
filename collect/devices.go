package collect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/shirou/gopsutil/v4/cpu"

	"vkperf/collect/protocol"
	"vkperf/collect/sample"
	"vkperf/gpu"
)

// An Inventory is what can be measured on this machine, and why not the rest.
type Inventory struct {
	Devices []gpu.Info // a device's index is its place here; the CPU is last
	Missing []Missing
}

// Missing is a back end that has no device.
type Missing struct {
	Backend gpu.API
	Reason  string
}

// ErrNoGPU is the error of a run that named no device, and found none.
var ErrNoGPU = errors.New("there is no GPU to measure, not even a software one")

// Backends lists the names that Config.Backends takes.
func Backends() []string {
	var names []string
	for _, api := range gpu.APIs {
		names = append(names, string(api))
	}
	return append(names, sample.BackendCPU)
}

// Discover asks each back end for its devices, in a child of its own. No back
// ends means all of them.
func Discover(ctx context.Context, backends []string, timeout time.Duration) Inventory {
	replies, errs := make([]protocol.Reply, len(gpu.APIs)), make([]error, len(gpu.APIs))
	var listing sync.WaitGroup
	for i, api := range gpu.APIs {
		if len(backends) > 0 && !slices.Contains(backends, string(api)) {
			continue
		}
		listing.Go(func() {
			c, err := startChild()
			errs[i] = err
			if err == nil {
				replies[i], errs[i] = c.ask(ctx, protocol.Request{List: api}, timeout)
				c.stop()
			}
		})
	}
	listing.Wait()

	var inventory Inventory
	for i, api := range gpu.APIs {
		if errs[i] != nil {
			inventory.Missing = append(inventory.Missing, Missing{api, errs[i].Error()})
		}
		seen := map[string]int{}
		for _, device := range replies[i].Devices {
			seen[device.Name]++
			if seen[device.Name] > 1 {
				device.Name += fmt.Sprintf(" #%d", seen[device.Name])
			}
			inventory.Devices = append(inventory.Devices, device)
		}
	}
	inventory.Devices = append(inventory.Devices, describeCPU(ctx))
	return inventory
}

func describeCPU(ctx context.Context) gpu.Info {
	device := gpu.Info{API: sample.BackendCPU, Type: sample.TypeCPU, Limits: gpu.Limits{Cores: uint32(runtime.GOMAXPROCS(0))}}
	if cores, err := cpu.InfoWithContext(ctx); err == nil && len(cores) > 0 {
		biggest := slices.MaxFunc(cores, func(a, b cpu.InfoStat) int { return cmp.Compare(a.Mhz, b.Mhz) })
		device.Name, device.Vendor = strings.TrimSpace(biggest.ModelName), biggest.VendorID
	}
	device.Name = cmp.Or(device.Name, runtime.GOARCH+" CPU")
	return device
}

// chooseDevices finds the devices that a run measures, with the CPU last.
func chooseDevices(ctx context.Context, config Config) ([]gpu.Info, error) {
	for _, name := range config.Backends {
		if !slices.Contains(Backends(), name) {
			return nil, fmt.Errorf("there is no back end %q: choose from %s", name, strings.Join(Backends(), ", "))
		}
	}
	listed := config.Backends
	if slices.ContainsFunc(config.Devices, isIndex) {
		listed = nil // indexes count every back end's devices
	}
	inventory := Discover(ctx, listed, config.Timeout)
	if err := context.Cause(ctx); err != nil {
		return nil, err
	}
	return inventory.choose(config.Backends, config.Devices)
}

// isIndex tells an index from a part of a name, such as the 4090 of a card.
func isIndex(pick string) bool {
	_, err := strconv.ParseUint(pick, 10, 8)
	return err == nil && len(pick) <= 2
}

func (inv Inventory) choose(backends, picks []string) ([]gpu.Info, error) {
	for _, missing := range inv.Missing {
		if slices.Contains(backends, string(missing.Backend)) {
			return nil, fmt.Errorf("%s: %s", missing.Backend, missing.Reason)
		}
	}
	allowed := func(d gpu.Info) bool {
		return protocol.IsCPU(d) || len(backends) == 0 || slices.Contains(backends, string(d.API))
	}
	picked := make([]bool, len(inv.Devices))
	for _, pick := range picks {
		found := false
		for i, d := range inv.Devices {
			named := !isIndex(pick) && strings.Contains(strings.ToLower(d.Name), strings.ToLower(pick))
			if allowed(d) && (named || pick == strconv.Itoa(i)) {
				picked[i], found = true, true
			}
		}
		if !found {
			return nil, fmt.Errorf("no device matches %q: 'vkperf devices' lists them", pick)
		}
	}

	// Software stands in where there is no hardware: in a back end that was named, or else anywhere.
	replaced := func(software gpu.Info) bool {
		return slices.ContainsFunc(inv.Devices, func(d gpu.Info) bool {
			return !protocol.IsCPU(d) && d.Type != gpu.Software && (len(backends) == 0 || d.API == software.API)
		})
	}
	var chosen []gpu.Info
	for i, d := range inv.Devices {
		if picked[i] || protocol.IsCPU(d) || len(picks) == 0 && allowed(d) && (d.Type != gpu.Software || !replaced(d)) {
			chosen = append(chosen, d)
		}
	}
	if len(chosen) == 1 && len(backends) == 0 && len(picks) == 0 {
		errs := []error{ErrNoGPU}
		for _, missing := range inv.Missing {
			errs = append(errs, fmt.Errorf("  %s: %s", missing.Backend, missing.Reason))
		}
		return nil, errors.Join(errs...)
	}
	return chosen, nil
}
