package worker

import (
	"errors"
	"fmt"
	"math/bits"
	"time"

	"vkperf/collect/host"
	"vkperf/collect/protocol"
	"vkperf/collect/route"
	"vkperf/collect/sample"
	"vkperf/collect/timing"
	"vkperf/gpu"
	"vkperf/gpu/clock"
	"vkperf/kernels"
	"vkperf/kernels/builtin"
)

// A device is an open GPU, with what lives on it as long as the process does.
type device struct {
	gpu.Device
	info      gpu.Info // as the parent describes it
	watch     timing.Stopwatch
	compiled  map[kernelKey]*compiledKernel
	buildDir  string
	round     int32
	evictor   *gpuPart // made on first use
	spinner   *spinner // likewise
	known     timing.FullSpeed
	loadedAt  time.Duration // when it last ran back to back, by the host's clock
	settled   bool          // frames have run since then, until the clock settled
	hostCosts map[gpu.Memory]route.HostCost
}

func openDevice(job protocol.Job, watch timing.Stopwatch) (*device, error) {
	opened, err := driverOf(job.Device.API).Open(job.Device.Ordinal)
	if err != nil {
		return nil, err
	}
	// Were a driver to drop out between rounds, another device could take its place in the list.
	if info := opened.Info(); info.Type != job.Device.Type || info.PCIAddress != job.Device.PCIAddress || info.Driver != job.Device.Driver {
		return nil, errors.Join(fmt.Errorf("the device is gone: %s has taken its place", info.Name), opened.Close())
	}
	return &device{
		Device: opened, info: job.Device, watch: watch, known: job.FullSpeed, loadedAt: clock.Now(), buildDir: job.BuildDir, round: job.Round,
		compiled: map[kernelKey]*compiledKernel{}, hostCosts: map[gpu.Memory]route.HostCost{},
	}, nil
}

// canHold returns an UnsupportedError where a batch that needs bytes of the device's memory does not fit.
func (d *device) canHold(batch *kernels.Batch, bytes uint64) error {
	limits := d.Info().Limits
	for _, b := range batch.Buffers {
		if b.Memory != gpu.Pageable && b.Bytes > limits.MaxBufferBytes {
			return gpu.Unsupported("its buffer %q has %d bytes; the device binds at most %d", b.Name, b.Bytes, limits.MaxBufferBytes)
		}
	}
	if room := limits.FreeBytes / 10 * 8; bytes > room {
		return gpu.Unsupported("it needs %s of the device's memory, and %s can be spared", mebibytes(bytes), mebibytes(room))
	}
	return nil
}

// hostCost measures each kind of memory once in a process.
func (d *device) hostCost(memory gpu.Memory) (route.HostCost, error) {
	if cost, known := d.hostCosts[memory]; known {
		return cost, nil
	}
	cost, err := route.MeasureHostCost(d.Device, memory)
	if err == nil {
		d.hostCosts[memory] = cost
	}
	return cost, err
}

type kernelKey struct{ code, rest string }

type compiledKernel struct {
	kernel   gpu.Kernel
	took     time.Duration
	reported bool // a case has shown how long that took
	executed bool
}

// compile builds each source once in a process.
func (d *device) compile(source gpu.Source) (*compiledKernel, error) {
	rest := source
	rest.Code = ""
	key := kernelKey{source.Code, fmt.Sprint(rest)}
	if d.compiled[key] != nil {
		return d.compiled[key], nil
	}
	k := &compiledKernel{}
	if d.info.Architecture != "" {
		code, err := machineCodeOf(source, d.info, d.buildDir)
		if err != nil {
			return nil, err
		}
		// It was compiled once, so only one round can show how long that took.
		source.Binary, k.took, k.reported = code.Binary, code.Took, d.round > 1
	}
	begin := clock.Now()
	kernel, err := d.NewKernel(source)
	if err != nil {
		return nil, err
	}
	host.Progress.Add(1)
	k.kernel, k.took, d.compiled[key] = kernel, k.took+clock.Now()-begin, k
	return k, nil
}

// kernelOf is compile as a kernels.Compiler.
func (d *device) kernelOf(source gpu.Source) (gpu.Kernel, error) {
	k, err := d.compile(source)
	if err != nil {
		return nil, err
	}
	return k.kernel, nil
}

// startUpCosts gives what a process pays once for a part's kernels, to the first
// case that needs them: their compilation, and their first execution, which took first.
func (d *device) startUpCosts(p part, first time.Duration) (series []sample.Series) {
	onGPU, is := p.(*gpuPart)
	if !is {
		return nil
	}
	var compiling time.Duration
	for _, k := range onGPU.kernels {
		if !k.reported {
			compiling, k.reported = compiling+k.took, true
		}
	}
	if compiling > 0 {
		series = append(series, sample.Series{Name: sample.HostCompile, Points: d.watch.HostWork(float64(compiling))})
	}
	if onGPU.firstUse {
		series = append(series, sample.Series{Name: sample.FirstExecute, Points: d.watch.HostWork(float64(first))})
	}
	return series
}

// newOwnPart sets up a workload that the harness itself needs.
func (d *device) newOwnPart(workload *kernels.Workload, size uint64) (*gpuPart, error) {
	return d.newPart(partSpec{
		workload: workload, request: kernels.Request{Variant: kernels.Resident, Size: size, Device: &d.info},
		harness: protocol.HarnessOf(nil), route: route.Resident,
	})
}

// evictionBytes is several times any cache that the device may have.
func evictionBytes(device gpu.Info) uint64 {
	if device.Type == gpu.Integrated {
		return 64 << 20
	}
	return max(256<<20, uint64(1)<<bits.Len64(2*device.CacheBytes))
}

// eviction returns a recording that empties the device's cache. It reads, because
// writes would leave their flushing to the execution that is timed.
func (d *device) eviction() (*gpu.Recording, error) {
	if d.evictor == nil {
		evictor, err := d.newOwnPart(builtin.Named("read"), evictionBytes(d.info))
		if err != nil {
			return nil, err
		}
		d.evictor = evictor
	}
	return d.evictor.untimed.recordings[0], nil
}
