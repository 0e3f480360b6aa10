#include "textflag.h"

// func fetch(spans []span)
TEXT ·fetch(SB), NOSPLIT, $0-24
	MOVQ spans_base+0(FP), SI
	MOVQ spans_len+8(FP), CX

next:
	TESTQ CX, CX
	JEQ   done
	MOVQ  0(SI), AX
	MOVQ  8(SI), DX
	ANDQ  $-64, AX

line:
	PREFETCHT1 (AX)
	ADDQ       $64, AX
	CMPQ       AX, DX
	JCS        line
	ADDQ       $16, SI
	DECQ       CX
	JMP        next

done:
	RET
