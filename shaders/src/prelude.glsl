// The kernels' vocabulary in GLSL. docs/architecture.md says what each word means.
#extension GL_EXT_control_flow_attributes : require
#if BALLOTS
#extension GL_KHR_shader_subgroup_ballot : require
uint LANES_AGREEING(uint value, uint bit) {
  bool set = (value & bit) != 0u;
  uint lanes = subgroupBallot(set).x;
  return set ? lanes : ~lanes;
}
#define LANE gl_SubgroupInvocationID
#define SUBGROUP gl_SubgroupID
#define SUBGROUP_BARRIER() subgroupBarrier()
#endif

layout(local_size_x = 256, local_size_x_id = 0) in;
#define GROUP_SIZE gl_WorkGroupSize.x
#define LOCAL_INDEX gl_LocalInvocationID.x
#define GROUP_INDEX (gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x)

#define uint2 uvec2
#define uint4 uvec4
#define UINT2 uvec2
#define UINT4 uvec4

#define CONSTANT(id, name) layout(constant_id = id) const uint name = 4;
#define TABLE const
#define FUNCTION
#define READS(number, type, name) layout(binding = number) restrict readonly buffer name##Block { type name[]; };
#define WRITES(number, type, name) layout(binding = number) restrict writeonly buffer name##Block { type name[]; };
#define UPDATES(number, type, name) layout(binding = number) coherent volatile buffer name##Block { type name[]; };
#define VALUES(a, b, c, d) layout(push_constant) uniform Values { uint a, b, c, d; };
#define SHARED(type, name, count) shared type name[count];
#define KERNEL(arguments, memory) arguments memory void main() {
#define END_KERNEL }

#define UNROLL [[unroll]]
#define BARRIER() barrier()
#define SHARED_ADD(place, value) atomicAdd(place, value)
#define GLOBAL_ADD(place, value) atomicAdd(place, value)
#define SHARED_OR(place, value) atomicOr(place, value)
#define COUNT_ONES(value) uint(bitCount(value))
