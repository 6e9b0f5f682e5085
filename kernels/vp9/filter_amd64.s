#include "textflag.h"

// Bytes x and x+1 of a row, for x from 0 to 7.
DATA neighbours<>+0(SB)/8, $0x0403030202010100
DATA neighbours<>+8(SB)/8, $0x0807070606050504
GLOBL neighbours<>(SB), RODATA|NOPTR, $16

// NEXT_BLOCK checks the record at SI, points AX at its output and BX at its
// source, and loads its four pairs of taps into Y8 to Y11.
#define NEXT_BLOCK \
	MOVL         0(SI), AX; \
	MOVL         4(SI), BX; \
	MOVL         8(SI), DX; \
	CMPQ         AX, R10; \
	JHI          done; \
	CMPQ         BX, R11; \
	JHI          done; \
	CMPL         DX, $15; \
	JHI          done; \
	ADDQ         DI, AX; \
	ADDQ         R8, BX; \
	SHLL         $4, DX; \
	VPBROADCASTD 0(R9)(DX*1), Y8; \
	VPBROADCASTD 4(R9)(DX*1), Y9; \
	VPBROADCASTD 8(R9)(DX*1), Y10; \
	VPBROADCASTD 12(R9)(DX*1), Y11; \
	ADDQ         $16, SI

// FILTER turns a source row in each half of rows into eight 16-bit outputs.
// Only the last addition can overflow, and where it saturates the output is 255
// anyway. Multiplying by -256 undoes the taps' sign, adds 64 and shifts by 7.
#define FILTER(rows) \
	VPSHUFB    Y12, rows, Y4; \
	VPSHUFB    Y13, rows, Y5; \
	VPSHUFB    Y14, rows, Y6; \
	VPSHUFB    Y15, rows, rows; \
	VPMADDUBSW Y8, Y4, Y4; \
	VPMADDUBSW Y9, Y5, Y5; \
	VPMADDUBSW Y10, Y6, Y6; \
	VPMADDUBSW Y11, rows, rows; \
	VPADDW     Y6, Y4, Y4; \
	VPADDW     Y5, rows, rows; \
	VPADDSW    Y4, rows, rows; \
	VPMULHRSW  Y7, rows, rows

// PACKED_ROWS filters four rows that follow one another without gaps.
#define PACKED_ROWS(from, to) \
	VMOVDQU   from(BX), Y0; \
	VMOVDQU   (from+32)(BX), Y1; \
	FILTER(Y0); \
	FILTER(Y1); \
	VPACKUSWB Y1, Y0, Y0; \
	VPERMQ    $0xd8, Y0, Y0; \
	VMOVDQU   Y0, to(AX)

// STRIDED_ROWS filters four rows and moves AX and BX past them.
#define STRIDED_ROWS \
	VMOVDQU      (BX), X0; \
	VMOVDQU      (BX)(R13*1), X1; \
	LEAQ         (BX)(R13*2), BX; \
	VINSERTI128  $1, (BX), Y0, Y0; \
	VINSERTI128  $1, (BX)(R13*1), Y1, Y1; \
	LEAQ         (BX)(R13*2), BX; \
	FILTER(Y0); \
	FILTER(Y1); \
	VPACKUSWB    Y1, Y0, Y0; \
	VEXTRACTI128 $1, Y0, X1; \
	VMOVQ        X0, (AX); \
	VMOVHPS      X0, (AX)(R12*1); \
	LEAQ         (AX)(R12*2), AX; \
	VMOVQ        X1, (AX); \
	VMOVHPS      X1, (AX)(R12*1); \
	LEAQ         (AX)(R12*2), AX

TEXT ·filterBlocks(SB), NOSPLIT, $0-72
	MOVQ records+0(FP), SI
	MOVQ count+8(FP), CX
	MOVQ dst+16(FP), DI
	MOVQ src+24(FP), R8
	MOVQ dstStride+32(FP), R12
	MOVQ srcStride+40(FP), R13
	MOVQ lastDst+48(FP), R10
	MOVQ lastSrc+56(FP), R11
	LEAQ ·negatedTaps(SB), R9

	// Y12 to Y15 pick the bytes for each pair of taps, and Y7 is -256.
	VBROADCASTI128 neighbours<>(SB), Y12
	VPCMPEQB       Y7, Y7, Y7
	VPADDB         Y7, Y7, Y0
	VPSUBB         Y0, Y12, Y13
	VPSUBB         Y0, Y13, Y14
	VPSUBB         Y0, Y14, Y15
	VPSLLW         $8, Y7, Y7

	CMPQ R12, $8
	JNE  strided
	CMPQ R13, $16
	JNE  strided

	PCALIGN $32
packed:
	NEXT_BLOCK

	// Blocks usually follow one another. A prefetch past the end cannot fault.
	PREFETCHT0 2048(BX)
	PREFETCHT0 2112(BX)
	PREFETCHT0 1024(AX)
	PACKED_ROWS(0, 0)
	PACKED_ROWS(64, 32)
	DECQ CX
	JNZ  packed

done:
	VZEROUPPER
	MOVQ CX, left+64(FP)
	RET

strided:
	NEXT_BLOCK
	STRIDED_ROWS
	STRIDED_ROWS
	DECQ CX
	JNZ  strided
	JMP  done
