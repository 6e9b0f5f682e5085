#include "textflag.h"

TEXT ·filterBlocks(SB), NOSPLIT, $0-72
	MOVD records+0(FP), R0
	MOVD count+8(FP), R1
	MOVD dst+16(FP), R2
	MOVD src+24(FP), R3
	MOVD dstStride+32(FP), R4
	MOVD srcStride+40(FP), R5
	MOVD lastDst+48(FP), R6
	MOVD lastSrc+56(FP), R7
	MOVD $·tapVectors(SB), R8

block:
	LDPW  (R0), (R9, R10)
	MOVWU 8(R0), R11
	CMP   R6, R9
	BHI   done
	CMP   R7, R10
	BHI   done
	CMP   $15, R11
	BHI   done
	ADD   $16, R0
	ADD   R2, R9
	ADD   R3, R10

	// V24 picks the bytes under the outer taps, and V25 to V30 are taps 1 to 6.
	ADD   R11<<6, R8, R11
	FMOVQ (R11), F24
	FLDPD 16(R11), (F25, F26)
	FLDPD 32(R11), (F27, F28)
	FLDPD 48(R11), (F29, F30)
	MOVD  $4, R12

	// Two rows go side by side, so that a core that runs in order has work
	// while it waits. Their bytes under tap i are loaded into Vi and V(8+i):
	// loads are cheaper than shuffles, which compete with the arithmetic.
rows:
	FMOVD  1(R10), F1
	FMOVD  2(R10), F2
	FMOVD  3(R10), F3
	FMOVD  4(R10), F4
	FMOVD  5(R10), F5
	FMOVD  6(R10), F6
	VLD1.P (R10)(R5), [V0.B16]
	FMOVD  1(R10), F9
	FMOVD  2(R10), F10
	FMOVD  3(R10), F11
	FMOVD  4(R10), F12
	FMOVD  5(R10), F13
	FMOVD  6(R10), F14
	VLD1.P (R10)(R5), [V8.B16]
	VTBL   V24.B16, [V0.B16], V0.B16
	VTBL   V24.B16, [V8.B16], V8.B16

#include "rows_arm64.h"

	VST1.P [V7.B8], (R9)(R4)
	VST1.P [V15.B8], (R9)(R4)
	SUB    $1, R12
	CBNZ   R12, rows
	SUB    $1, R1
	CBNZ   R1, block

done:
	MOVD R1, left+64(FP)
	RET
