package collect

import (
	"context"
	"os"
	"slices"
	"strings"
	"testing"

	"vkperf/collect/protocol"
	"vkperf/collect/sample"
	"vkperf/collect/worker"
	"vkperf/gpu"
	"vkperf/gpu/testenv"
	"vkperf/kernels/catalog"
)

func TestMain(m *testing.M) {
	worker.ServeIfChild()
	os.Exit(m.Run())
}

// measured does a run on real drivers, after reshape has had its way with each GPU's description.
func measured(t *testing.T, config Config, reshape func(*gpu.Info)) (set sample.Set, summary Summary) {
	t.Helper()
	run, err := Prepare(context.Background(), config)
	if err != nil && strings.Contains(err.Error(), "install") {
		testenv.Missing(t, err.Error())
	} else if err != nil {
		t.Fatal(err)
	}
	for i, list := range run.lists {
		if device := list.device; reshape != nil && !protocol.IsCPU(device) {
			reshape(&device)
			if run.lists[i], err = run.listCases(device); err != nil {
				t.Fatal(err)
			}
		}
	}
	summary, err = run.Measure(context.Background(), Sinks{
		Write: func(more sample.Set) error {
			set.Series, set.Facts = append(set.Series, more.Series...), append(set.Facts, more.Facts...)
			return nil
		},
		Notice:   func(text string) { t.Log(text) },
		Progress: func(int, gpu.Info, int, int) {},
	})
	if err != nil || run.Close() != nil {
		t.Fatal(err)
	}
	return set, summary
}

// verified fails the test unless every case of a run passes both checks.
func verified(t *testing.T, config Config, reshape func(*gpu.Info)) sample.Set {
	t.Helper()
	config.VerifyOnly = true
	set, summary := measured(t, config, reshape)
	if summary.Passed == 0 || summary != (Summary{Passed: summary.Passed}) {
		t.Fatalf("%+v", summary)
	}
	return set
}

// running gives the settings for the named workloads, with the defaults otherwise.
func running(workloads ...string) protocol.Settings {
	return protocol.Settings{Selection: catalog.Selection{Workloads: workloads}}
}

// factValues lists the distinct values of a fact on the GPUs.
func factValues(set sample.Set, name string) (values []string) {
	for _, fact := range set.Facts {
		if fact.Name == name && fact.Backend != sample.BackendCPU && !slices.Contains(values, fact.Value) {
			values = append(values, fact.Value)
		}
	}
	return values
}

// raspberryPi5 lowers a device's limits to those of the smallest device that must work.
func raspberryPi5(d *gpu.Info) {
	d.MaxGroupSize, d.MaxGroups, d.SharedBytes, d.MaxBuffers = 256, [3]uint32{65535, 65535, 65535}, 16<<10, 8
	d.GroupsMayWait = false
}
