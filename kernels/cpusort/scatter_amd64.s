#include "textflag.h"

#define SCATTER(MOVE, size) \
	MOVQ       dst+0(FP), DI; \
	MOVQ       keys+8(FP), SI; \
	MOVQ       count+16(FP), R8; \
	MOVQ       next+24(FP), BX; \
	MOVQ       shift+32(FP), CX; \
	MOVQ       mask+40(FP), R9; \
	LEAQ       (SI)(R8*size), R8; \
	JMP        test; \
	PCALIGN    $64; \
key: \
	MOVE       (SI), AX; \
	ADDQ       $size, SI; \
	MOVQ       AX, DX; \
	SHRQ       CX, DX; \
	ANDQ       R9, DX; \
	MOVQ       (BX)(DX*8), R10; \
	MOVE       AX, (DI)(R10*size); \
	PREFETCHT1 64(DI)(R10*size); \
	INCQ       R10; \
	MOVQ       R10, (BX)(DX*8); \
test: \
	CMPQ       SI, R8; \
	JNE        key; \
	RET

TEXT ·scatter32(SB), NOSPLIT, $0-48
	SCATTER(MOVL, 4)

TEXT ·scatter64(SB), NOSPLIT, $0-48
	SCATTER(MOVQ, 8)
