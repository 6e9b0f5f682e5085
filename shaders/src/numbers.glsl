// The type that compute.kernel works in. fp16 comes in pairs, as hardware has it; the others ignore a second lane.
#define INT int
#define UINT uint
#if defined(fp16)
#define Number f16vec2
#define NUMBER(first, second) f16vec2(first, second)
#define LANES_SUMMED(n) (int(n.x) + int(n.y))
#else
#if defined(fp32)
#define Number float
#elif defined(fp64)
#define Number double
#else
#define Number int
#endif
#define NUMBER(first, second) Number(first)
#define LANES_SUMMED(n) int(n)
#endif
#if defined(int32)
#define MULTIPLY_ADD(a, b, c) (a * b + c)
#else
#define MULTIPLY_ADD fma
#endif
