#include "textflag.h"

#define LINE(at) \
	MOVOU  at+0(SI), X0  \
	MOVOU  at+16(SI), X1 \
	MOVOU  at+32(SI), X2 \
	MOVOU  at+48(SI), X3 \
	MOVNTO X0, at+0(DI)  \
	MOVNTO X1, at+16(DI) \
	MOVNTO X2, at+32(DI) \
	MOVNTO X3, at+48(DI)

#define TWO_LINES(at) LINE(at); LINE(at+64)

// A block's four pages are read side by side, since the core prefetches within each page apart.
TEXT ·streamBlocks(SB), NOSPLIT, $0-48
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), CX
	MOVQ src_base+24(FP), SI

block:
	MOVQ $(4096/128), DX

lines:
	TWO_LINES(0)
	TWO_LINES(4096)
	TWO_LINES(8192)
	TWO_LINES(12288)
	ADDQ $128, SI
	ADDQ $128, DI
	DECQ DX
	JNZ  lines

	ADDQ $12288, SI
	ADDQ $12288, DI
	SUBQ $16384, CX
	JNZ  block
	SFENCE
	RET
