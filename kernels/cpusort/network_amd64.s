#include "textflag.h"

// A bitonic sort of the keys in 2, 4, 8 or 16 AVX-512 registers.
//
// Ranks run down the registers first and across the lanes second, so most
// comparisons are between whole registers and need no shuffle. Each lane is
// sorted; then lanes are merged in twos, fours and so on; then the keys are
// transposed into the order of memory.

// ORDER leaves each lane's lesser key in a and its greater in b.
#define ORDER(a, b) \
	VMOVDQA64 a, Z18; \
	MIN       b, a, a; \
	MAX       b, Z18, b

#define NEXT_SHUFFLE \
	VMOVDQU64 (BX), Z16; \
	VMOVDQU64 64(BX), Z17; \
	ADDQ      $128, BX

#define SHUFFLE(a, b) \
	VMOVDQA64 a, Z18; \
	VPERMT2D  b, Z16, a; \
	VPERMT2D  Z18, Z17, b

#define SHUFFLE_AND_ORDER(a, b) SHUFFLE(a, b); ORDER(a, b)

// Lanes past the last key hold all ones, which sort last and are not stored.
#define LOAD(z, i) \
	KMOVW     (-32*i)(R8), K1; \
	VMOVDQA64 Z19, z; \
	VMOVDQU32 (64*i)(SI), K1, z

#define STORE(z, i) \
	KMOVW     (-32*i)(R8), K1; \
	VMOVDQU32 z, K1, (64*i)(DI)

#define EACH2(do) do(Z0, 0); do(Z1, 1)
#define EACH4(do) EACH2(do); do(Z2, 2); do(Z3, 3)
#define EACH8(do) EACH4(do); do(Z4, 4); do(Z5, 5); do(Z6, 6); do(Z7, 7)
#define EACH16(do) EACH8(do); do(Z8, 8); do(Z9, 9); do(Z10, 10); do(Z11, 11); do(Z12, 12); do(Z13, 13); do(Z14, 14); do(Z15, 15)

// MIRRORED pairs the first register with the last, and so on inwards.
#define MIRRORED2(do) do(Z0, Z1)
#define MIRRORED4(do) do(Z0, Z3); do(Z1, Z2)
#define MIRRORED8(do) do(Z0, Z7); do(Z1, Z6); do(Z2, Z5); do(Z3, Z4)
#define MIRRORED16(do) do(Z0, Z15); do(Z1, Z14); do(Z2, Z13); do(Z3, Z12); do(Z4, Z11); do(Z5, Z10); do(Z6, Z9); do(Z7, Z8)

// HALVING pairs registers that are half their count apart, then a quarter, and so on.
#define HALVE4(do, a, b, c, d) do(a, c); do(b, d); do(a, b); do(c, d)
#define HALVING2(do) do(Z0, Z1)
#define HALVING4(do) HALVE4(do, Z0, Z1, Z2, Z3)
#define HALVING8(do) do(Z0, Z4); do(Z1, Z5); do(Z2, Z6); do(Z3, Z7); HALVING4(do); HALVE4(do, Z4, Z5, Z6, Z7)
#define HALVING16(do) \
	HALVE4(do, Z0, Z4, Z8, Z12); HALVE4(do, Z1, Z5, Z9, Z13); HALVE4(do, Z2, Z6, Z10, Z14); HALVE4(do, Z3, Z7, Z11, Z15); \
	HALVING4(do); HALVE4(do, Z4, Z5, Z6, Z7); HALVE4(do, Z8, Z9, Z10, Z11); HALVE4(do, Z12, Z13, Z14, Z15)

// SORT_LANES is Batcher's odd-even merge sort, in every lane at once.
#define MERGE4(a, b, c, d) ORDER(a, c); ORDER(b, d); ORDER(b, c)
#define MERGE8(a, b, c, d, e, f, g, h) MERGE4(a, c, e, g); MERGE4(b, d, f, h); ORDER(b, c); ORDER(d, e); ORDER(f, g)
#define SORT4(a, b, c, d) ORDER(a, b); ORDER(c, d); MERGE4(a, b, c, d)
#define SORT8(a, b, c, d, e, f, g, h) SORT4(a, b, c, d); SORT4(e, f, g, h); MERGE8(a, b, c, d, e, f, g, h)
#define SORT_LANES2 ORDER(Z0, Z1)
#define SORT_LANES4 SORT4(Z0, Z1, Z2, Z3)
#define SORT_LANES8 SORT8(Z0, Z1, Z2, Z3, Z4, Z5, Z6, Z7)
#define SORT_LANES16 \
	SORT_LANES8; SORT8(Z8, Z9, Z10, Z11, Z12, Z13, Z14, Z15); \
	MERGE8(Z0, Z2, Z4, Z6, Z8, Z10, Z12, Z14); MERGE8(Z1, Z3, Z5, Z7, Z9, Z11, Z13, Z15); \
	ORDER(Z1, Z2); ORDER(Z3, Z4); ORDER(Z5, Z6); ORDER(Z7, Z8); ORDER(Z9, Z10); ORDER(Z11, Z12); ORDER(Z13, Z14)

// SORT sorts and returns, if the keys fit room words. Merge number CX has CX
// steps across the lanes, counted in DX, and then steps down the registers.
#define SORT(room, EACH, SORT_LANES, MIRRORED, HALVING, merge, step, larger) \
	CMPQ AX, $room; \
	JHI  larger; \
	EACH(LOAD); \
	SORT_LANES; \
merge: \
	INCQ CX; \
	MOVQ CX, DX; \
step: \
	NEXT_SHUFFLE; \
	MIRRORED(SHUFFLE_AND_ORDER); \
	DECQ DX; \
	JNZ  step; \
	NEXT_SHUFFLE; \
	MIRRORED(SHUFFLE); \
	HALVING(ORDER); \
	CMPQ CX, $MERGES; \
	JNE  merge; \
	NEXT_SHUFFLE; \
	HALVING(SHUFFLE); \
	EACH(STORE); \
	VZEROUPPER; \
	RET; \
larger:

#define NETWORK \
	MOVQ       dst+0(FP), DI; \
	MOVQ       keys+8(FP), SI; \
	MOVQ       words+16(FP), AX; \
	MOVQ       shuffles+24(FP), BX; \
	LEAQ       ·wordMasks+512(SB), R8; \
	LEAQ       (R8)(AX*2), R8; \
	XORL       CX, CX; \
	VPTERNLOGD $0xff, Z19, Z19, Z19; \
	SORT(32, EACH2, SORT_LANES2, MIRRORED2, HALVING2, merge2, step2, over2); \
	SORT(64, EACH4, SORT_LANES4, MIRRORED4, HALVING4, merge4, step4, over4); \
	SORT(128, EACH8, SORT_LANES8, MIRRORED8, HALVING8, merge8, step8, over8); \
	SORT(256, EACH16, SORT_LANES16, MIRRORED16, HALVING16, merge16, step16, over16); \
	UNDEF

#define MIN VPMINUD
#define MAX VPMAXUD
#define MERGES 4

TEXT ·network32(SB), NOSPLIT, $0-32
	NETWORK

#undef MIN
#undef MAX
#undef MERGES
#define MIN VPMINUQ
#define MAX VPMAXUQ
#define MERGES 3

TEXT ·network64(SB), NOSPLIT, $0-32
	NETWORK
