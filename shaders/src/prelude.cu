// The kernels' vocabulary in CUDA and HIP C. docs/architecture.md says what each word means.
#define LOCAL_INDEX ((uint)threadIdx.x)
#define GROUP_INDEX ((uint)blockIdx.y * (uint)gridDim.x + (uint)blockIdx.x)

typedef unsigned int uint;
#define UINT2 make_uint2
#define UINT4 make_uint4

#define CONSTANT(id, name)
#define TABLE static __device__ const
#define FUNCTION static __device__ inline
#define READS(number, type, name) const type *__restrict__ name,
#define WRITES(number, type, name) type *__restrict__ name,
#define UPDATES(number, type, name) volatile type *name,
#define VALUES(a, b, c, d) uint a, uint b, uint c, uint d
#define SHARED(type, name, count) __shared__ type name[count];
#define KERNEL(arguments, memory) extern "C" __global__ void __launch_bounds__(GROUP_SIZE) run(arguments) { memory
#define END_KERNEL }

#define UNROLL _Pragma("unroll")
#define BARRIER() __syncthreads()
#define SHARED_ADD(place, value) atomicAdd(&place, value)
#define GLOBAL_ADD(place, value) atomicAdd((uint *)&place, value)
#define SHARED_OR(place, value) atomicOr(&place, value)
#define COUNT_ONES(value) ((uint)__popc(value))
