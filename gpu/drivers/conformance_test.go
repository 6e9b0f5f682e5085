package drivers

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"vkperf/gpu"
	"vkperf/gpu/testenv"
	"vkperf/kernels"
	"vkperf/kernels/builtin"
)

// TestConformance puts every device of every back end through the same suite.
func TestConformance(t *testing.T) {
	testenv.ValidateVulkan(t)
	t.Setenv("RUSTICL_ENABLE", cmp.Or(os.Getenv("RUSTICL_ENABLE"), "llvmpipe"))
	for _, driver := range All {
		t.Run(string(driver.API), func(t *testing.T) {
			infos, err := driver.List()
			switch {
			case err != nil && (driver.API == gpu.CUDA || driver.API == gpu.HIP): // they have no software driver
				t.Skip(err)
			case err != nil:
				testenv.Missing(t, err.Error())
			}
			for _, info := range infos {
				if os.Getenv("POSE") != "" && driver.API == gpu.Vulkan && !strings.Contains(info.Name, "llvmpipe") {
					continue
				}
				t.Run(info.Name, func(t *testing.T) { conform(t, driver, info) })
			}
		})
	}
}

func conform(t *testing.T, driver gpu.Driver, info gpu.Info) {
	device, err := driver.Open(info.Ordinal)
	if err != nil {
		t.Fatal(err)
	}
	// A device belongs to one goroutine, so these are not subtests.
	b := &bench{T: t, device: device, info: device.Info()}
	defer func() { b.must(errors.Join(b.owned.Close(), device.Close())) }()
	b.fillKernel, b.copyKernel = b.kernel(b.source("fill")), b.kernel(b.source("copy"))
	for _, test := range []func(*bench){
		describesItself, keepsBytesInEveryMemory, transfers, ordersStepsAtBarriers, waitsEveryWay,
		timesSections, holdsManySections, keepsSubmitsInFlight, doesNotAllocate, refusesWhatDoesNotFit,
		bindsWindows, sharesMappedMemory, reachesPastWindows, overlapsParts, overlapsWithMappedMemory, replaysGraphs, refusesTooMuchSharedMemory,
		copiesImages, bindsImagesOfEveryShape, bindsCubes, mapsImages, guardsTexels, samplesImages, bindsTexelBuffers, bindsVulkanDescriptors, takesWideConstants, followsAddresses,
		passesValuesOfAnyWidth, takesSharedMemoryPerLaunch, bindsCUDAVariables, namesAWrongArgument,
	} {
		test(b)
	}
	if name := fmt.Sprint(info.API, " ", os.Getenv("POSE")); poses[name] != nil {
		t.Log(posedAs + name)
		poses[name](b)
	}
}

type bench struct {
	*testing.T
	device                 gpu.Device
	info                   gpu.Info
	owned                  gpu.Cleanup
	fillKernel, copyKernel gpu.Kernel
}

func (b *bench) must(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

// source borrows a memory workload's kernel.
func (b *bench) source(workload string) (source gpu.Source) {
	batch, err := builtin.Named(workload).Batch(kernels.Request{Size: 16, Device: &b.info})
	b.must(err)
	_, err = batch.Plan(slices.Repeat([]gpu.Buffer{gpu.NewHostBuffer(16)}, len(batch.Buffers)), func(s gpu.Source) (gpu.Kernel, error) {
		source = s
		return nil, nil
	})
	b.must(err)
	return source
}

func (b *bench) kernel(source gpu.Source) gpu.Kernel {
	kernel, err := b.device.NewKernel(source)
	b.must(err)
	b.owned.Add(kernel.Close)
	return kernel
}

func (b *bench) buffer(size uint64, memory gpu.Memory) gpu.Buffer {
	if memory == gpu.Pageable {
		return gpu.NewHostBuffer(size)
	}
	buffer, err := b.device.NewBuffer(size, memory)
	b.must(err)
	b.owned.Add(buffer.Close)
	return buffer
}

func (b *bench) record(plan gpu.Plan, timers gpu.Timers) *gpu.Recording {
	b.Helper()
	recording, err := gpu.Record(b.device, plan, timers)
	b.must(err)
	b.owned.Add(recording.Close)
	return recording
}

func (b *bench) over(kernel gpu.Kernel, value uint32, buffers ...gpu.Buffer) gpu.Step {
	vectors := uint32(buffers[0].Size() / 16)
	return gpu.Dispatch{Kernel: kernel, Buffers: buffers, Push: []uint32{vectors, value, 0, 0}, Groups: [3]uint32{vectors/256 + 1, 1, 1}}
}

// holds checks a buffer against what want makes.
func (b *bench) holds(what string, buffer gpu.Buffer, want kernels.Range) {
	b.Helper()
	seen := uint64(0)
	b.must(buffer.Read(func(offset uint64, got []byte) {
		expected := make([]byte, len(got))
		if want(offset, expected); offset != seen || !bytes.Equal(got, expected) {
			b.Errorf("%s: wrong bytes from offset %d", what, offset)
		}
		seen += uint64(len(got))
	}))
	if seen != buffer.Size() {
		b.Errorf("%s: read %d bytes of %d", what, seen, buffer.Size())
	}
}

func words(value uint32) kernels.Range {
	return func(_ uint64, data []byte) {
		binary.LittleEndian.PutUint32(data, value)
		kernels.Repeat(data, 4)
	}
}

// timed reports whether a span has a time where the device gives one, and none where it does not.
func (b *bench) timed(span gpu.Span) bool {
	if b.info.TimerResolutionNs == 0 || b.info.TimesOnlyWholes && span.Path != "" {
		return math.IsNaN(span.DeviceNs)
	}
	return span.DeviceNs > 0 && span.DeviceNs < float64(time.Minute)
}

// refused checks that an error names its cause, and is an UnsupportedError or is none.
func (b *bench) refused(what string, err error, unsupported bool, cause string) {
	b.Helper()
	if _, is := errors.AsType[gpu.UnsupportedError](err); err == nil || is != unsupported || !strings.Contains(err.Error(), cause) {
		b.Errorf("%s: got %v", what, err)
	}
}

// languages holds one kernel, whose entry point is run or main, for each API.
type languages struct{ glsl, openCL, cuda string }

// written completes a source with the code for the device's API. GLSL is given its version and workgroup.
func (b *bench) written(source gpu.Source, code languages) gpu.Source {
	source.Name, source.Entry = "test", cmp.Or(source.Entry, "run")
	source.Group = cmp.Or(source.Group, [3]uint32{1, 1, 1})
	switch b.info.API {
	case gpu.Vulkan:
		output := filepath.Join(b.TempDir(), "test.spv")
		compiler := exec.Command(testenv.Tool(b, "glslangValidator"), "--stdin", "-S", "comp", "--target-env", "vulkan1.1", "-o", output)
		compiler.Stdin = strings.NewReader(fmt.Sprintf("#version 460\n%s\nlayout(local_size_x = %d) in;", code.glsl, source.Group[0]))
		testenv.Output(b, compiler)
		spirv, err := os.ReadFile(output)
		b.must(err)
		source.Code, source.Entry = string(spirv), "main"
	case gpu.OpenCL:
		source.Code = code.openCL
	default:
		source.Code = code.cuda
	}
	return source
}

var oneGroup = [3]uint32{1, 1, 1}

// run executes steps once.
func (b *bench) run(steps ...gpu.Step) {
	b.Helper()
	b.must(b.record(gpu.Plan{Steps: steps}, gpu.NoTimers).Run())
}

// bytesOf packs numbers, or structs and slices of them.
func bytesOf[T any](values T) []byte {
	data, err := binary.Append(nil, binary.LittleEndian, values)
	if err != nil {
		panic(err)
	}
	return data
}

func content(data []byte) kernels.Range {
	return func(offset uint64, piece []byte) { copy(piece, data[offset:]) }
}

// filled makes a buffer on the device that holds data.
func (b *bench) filled(data []byte) gpu.Buffer {
	buffer := b.buffer(uint64(len(data)), gpu.OnDevice)
	b.must(buffer.Write(gpu.Visit(content(data))))
	return buffer
}
