package builtin

import (
	"encoding/binary"
	"sync"

	"vkperf/gpu"
	"vkperf/kernels"
	"vkperf/shaders"
)

const (
	paramType = "type"

	// As in compute.kernel.
	computeChains = 8
	computeSteps  = 63

	maxComputeTurns = 64
	computeGranule  = 1 << 19 // whole turns of the largest workgroup, in pairs of fp16
)

// computeWorkload finds the peak rate of arithmetic. A multiply-add is two operations.
func computeWorkload() *kernels.Workload {
	var programs []shaders.Program
	for _, number := range shaders.NumberTypes {
		programs = append(programs, shaders.Compute(number))
	}
	return &kernels.Workload{
		Name: "compute", Summary: "multiply and add, at the device's peak rate", Unit: "operation", Arithmetic: true,
		Params: []kernels.Param{{Name: paramType, Values: shaders.NumberTypes}}, Variants: []kernels.Variant{{Name: kernels.Resident}},
		Sizes: []uint64{1 << 22, 1 << 26, 1 << 30, 1 << 34, 1 << 38}, Granule: computeGranule,
		Hash: hashOf(programs...), Batch: computeBatch,
	}
}

func computeBatch(request kernels.Request) (*kernels.Batch, error) {
	device, number := request.Device, request.Params[paramType]
	if number == "" {
		number = shaders.NumberTypes[0]
	}
	if number == "fp16" && !device.Float16 || number == "fp64" && !device.Float64 {
		return nil, gpu.Unsupported("the device has no %s arithmetic", number)
	}
	// The cores end up to a workgroup apart, so small ones leave less idle time.
	group, lanes := min(groupSize(device), 128), uint32(1)
	if number == "fp16" {
		lanes = 2
	}
	// Long workgroups spend the least on starting and ending, but there must be enough to fill the device.
	fillingGroups := uint64(512)
	if device.Type == gpu.Discrete {
		fillingGroups = 8192
	}
	groups, turns := request.Size/uint64(2*(computeSteps+1)*computeChains*group*lanes), uint32(1)
	for turns < maxComputeTurns && groups%2 == 0 && groups/2 >= fillingGroups {
		groups, turns = groups/2, 2*turns
	}
	if groups > 1<<30 {
		return nil, gpu.Unsupported("compute takes at most 2^30 workgroups")
	}
	salt := uint32(kernels.Random(request.Nonce, request.Seed))
	sum := sync.OnceValue(func() uint32 { return computeSum(group, lanes, turns) })
	return &kernels.Batch{
		Buffers: []kernels.Buffer{{Name: "sums", Role: kernels.Out, Bytes: 4 * groups, ElementBytes: 4, Expect: func(offset uint64, sums []byte) {
			for i := 0; i < len(sums); i += 4 {
				binary.LittleEndian.PutUint32(sums[i:], sum()+salt+uint32((offset+uint64(i))/4))
			}
		}}},
		Plan: planned(request, func(p *planner, buffers []gpu.Buffer) []gpu.Step {
			source := sourceOf(shaders.Compute(number), device.API, 1, group, nil)
			return []gpu.Step{p.dispatch(source, groups, [4]uint32{uint32(groups), turns, 1, salt}, buffers...)}
		}),
	}, nil
}

// computeSum does one workgroup's arithmetic in integers.
func computeSum(group, lanes, turns uint32) (total uint32) {
	for local := range group {
		var sum int32
		for chain := range uint32(computeChains) {
			sum *= 3
			for lane := range lanes {
				x := -int32((local + chain + lane) >> ((chain + lane) % 2) & 1)
				tally := x
				for range turns {
					for range computeSteps {
						x = x*x - 1
					}
					tally += x * x
				}
				sum += x + 4*tally
			}
		}
		total += uint32(sum) * (2*local + 1)
	}
	return total
}
