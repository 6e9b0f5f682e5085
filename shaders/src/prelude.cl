// The kernels' vocabulary in OpenCL C. docs/architecture.md says what each word means.
#define LOCAL_INDEX ((uint)get_local_id(0))
#define GROUP_INDEX ((uint)get_group_id(1) * (uint)get_num_groups(0) + (uint)get_group_id(0))

#define UINT2(x, y) ((uint2)(x, y))
#define UINT4(x, y, z, w) ((uint4)(x, y, z, w))

#define CONSTANT(id, name)
#define TABLE __constant
#define FUNCTION static inline
#define READS(number, type, name) __global const type *restrict name,
#define WRITES(number, type, name) __global type *restrict name,
#define UPDATES(number, type, name) __global volatile type *name,
#define VALUES(a, b, c, d) uint a, uint b, uint c, uint d
#define SHARED(type, name, count) __local type name[count];
#define KERNEL(arguments, memory) __kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void run(arguments) { memory
#define END_KERNEL }

#define UNROLL _Pragma("unroll")
#define BARRIER() barrier(CLK_LOCAL_MEM_FENCE)
#define SHARED_ADD(place, value) atomic_add(&place, value)
#define GLOBAL_ADD(place, value) atomic_add(&place, value)
#define SHARED_OR(place, value) atomic_or(&place, value)
#define COUNT_ONES(value) popcount(value)
