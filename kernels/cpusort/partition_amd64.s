#include "textflag.h"

// AVX-512 passes over keys, each written once for both widths. Keys are
// compressed in registers: compressing into memory is very slow on AMD's Zen 4.

// Lane numbers, last first. The second half also serves eight lanes.
DATA backwards<>+0(SB)/8, $0x08090a0b0c0d0e0f
DATA backwards<>+8(SB)/8, $0x0001020304050607
GLOBL backwards<>(SB), RODATA|NOPTR, $16

#define BELOW $1
#define AT_MOST $2

// FIRST_LANES sets a mask to its first n lanes. R11 is all ones.
#define FIRST_LANES(n, mask) \
	BZHIL n, R11, R10; \
	KMOVW R10, mask

// LOAD_ODD_KEYS takes CX keys at SI, and loads the DX that do not make a whole
// vector into the lanes K1 of Z0. The whole vectors are then from SI to CX.
#define LOAD_ODD_KEYS \
	MOVL $-1, R11; \
	MOVQ CX, DX; \
	ANDL $(64/SIZE-1), DX; \
	LEAQ (SI)(CX*SIZE), CX; \
	FIRST_LANES(DX, K1); \
	MOVE (SI), K1, Z0; \
	LEAQ (SI)(DX*SIZE), SI

// APPEND stores the AX keys of Z0 that a mask selects at DI, and nothing else.
#define APPEND(mask) \
	KMOVW     mask, AX; \
	POPCNTL   AX, AX; \
	VMOVDQA64 Z0, Z1; \
	COMPRESS  Z0, mask, Z1; \
	FIRST_LANES(AX, K3); \
	MOVE      Z1, K3, (DI); \
	LEAQ      (DI)(AX*SIZE), DI

// RETURN_APPENDED returns the count of keys from dst to DI.
#define RETURN_APPENDED(result) \
	SUBQ dst+0(FP), DI; \
	SHRQ $(SIZE/4+1), DI; \
	MOVQ DI, result; \
	VZEROUPPER; \
	RET

// PARTITION fills dst from both ends; the gap is from DI to BX. Each vector is
// arranged with its low keys first and its high keys last, and stored whole at
// both ends. The gap is whole vectors long, so the stores never overlap in part.
#define PARTITION \
	MOVQ      dst+0(FP), DI; \
	MOVQ      keys+8(FP), SI; \
	MOVQ      count+16(FP), CX; \
	BROADCAST cut+24(FP), Z4; \
	WIDEN     backwards<>+(16-64/SIZE)(SB), Z5; \
	LEAQ      (DI)(CX*SIZE), BX; \
	LOAD_ODD_KEYS; \
	COMPARE   BELOW, Z4, Z0, K1, K2; \
	APPEND(K2); \
	KXORW     K1, K2, K2; \
	SUBQ      DX, AX; \
	LEAQ      (BX)(AX*SIZE), BX; \
	MOVQ      DI, R8; \
	MOVQ      BX, DI; \
	APPEND(K2); \
	MOVQ      R8, DI; \
	JMP       test; \
	PCALIGN   $64; \
vector: \
	VMOVDQU64 (SI), Z0; \
	ADDQ      $64, SI; \
	COMPARE   BELOW, Z4, Z0, K1; \
	KNOTW     K1, K2; \
	KMOVW     K1, AX; \
	POPCNTL   AX, AX; \
	VMOVDQA64 Z0, Z1; \
	COMPRESS  Z0, K2, Z1; \
	PERMUTE   Z1, Z5, Z1; \
	COMPRESS  Z0, K1, Z1; \
	PREFETCHT0 512(DI); \
	PREFETCHT0 -576(BX); \
	VMOVDQU64 Z1, (DI); \
	VMOVDQU64 Z1, -64(BX); \
	LEAQ      (DI)(AX*SIZE), DI; \
	LEAQ      -64(BX)(AX*SIZE), BX; \
test: \
	CMPQ      SI, CX; \
	JNE       vector; \
	RETURN_APPENDED(ret+32(FP))

#define COUNT_BELOW \
	MOVQ      keys+0(FP), SI; \
	MOVQ      count+8(FP), CX; \
	BROADCAST cut+16(FP), Z4; \
	LOAD_ODD_KEYS; \
	COMPARE   BELOW, Z4, Z0, K1, K2; \
	KMOVW     K2, AX; \
	POPCNTL   AX, BX; \
	JMP       test; \
	PCALIGN   $64; \
vector: \
	VMOVDQU64 (SI), Z0; \
	ADDQ      $64, SI; \
	COMPARE   BELOW, Z4, Z0, K2; \
	KMOVW     K2, AX; \
	POPCNTL   AX, AX; \
	ADDQ      AX, BX; \
test: \
	CMPQ      SI, CX; \
	JNE       vector; \
	MOVQ      BX, ret+24(FP); \
	VZEROUPPER; \
	RET

// EXTRACT tests both bounds at once, as key - low <= high - low.
#define EXTRACT \
	MOVQ      dst+0(FP), DI; \
	MOVQ      keys+8(FP), SI; \
	MOVQ      count+16(FP), CX; \
	BROADCAST low+24(FP), Z4; \
	BROADCAST high+32(FP), Z5; \
	SUBTRACT  Z4, Z5, Z5; \
	LOAD_ODD_KEYS; \
	SUBTRACT  Z4, Z0, Z2; \
	COMPARE   AT_MOST, Z5, Z2, K1, K2; \
	APPEND(K2); \
	JMP       test; \
	PCALIGN   $64; \
vector: \
	VMOVDQU64 (SI), Z0; \
	ADDQ      $64, SI; \
	SUBTRACT  Z4, Z0, Z2; \
	COMPARE   AT_MOST, Z5, Z2, K2; \
	APPEND(K2); \
test: \
	CMPQ      SI, CX; \
	JNE       vector; \
	RETURN_APPENDED(ret+40(FP))

#define SIZE 4
#define BROADCAST VPBROADCASTD
#define COMPARE VPCMPUD
#define COMPRESS VPCOMPRESSD
#define MOVE VMOVDQU32
#define PERMUTE VPERMD
#define SUBTRACT VPSUBD
#define WIDEN VPMOVZXBD

TEXT ·partition32(SB), NOSPLIT, $0-40
	PARTITION

TEXT ·countBelow32(SB), NOSPLIT, $0-32
	COUNT_BELOW

TEXT ·extract32(SB), NOSPLIT, $0-48
	EXTRACT

#undef SIZE
#undef BROADCAST
#undef COMPARE
#undef COMPRESS
#undef MOVE
#undef PERMUTE
#undef SUBTRACT
#undef WIDEN
#define SIZE 8
#define BROADCAST VPBROADCASTQ
#define COMPARE VPCMPUQ
#define COMPRESS VPCOMPRESSQ
#define MOVE VMOVDQU64
#define PERMUTE VPERMQ
#define SUBTRACT VPSUBQ
#define WIDEN VPMOVZXBQ

TEXT ·partition64(SB), NOSPLIT, $0-40
	PARTITION

TEXT ·countBelow64(SB), NOSPLIT, $0-32
	COUNT_BELOW

TEXT ·extract64(SB), NOSPLIT, $0-48
	EXTRACT
