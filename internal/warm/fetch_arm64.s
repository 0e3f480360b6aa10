#include "textflag.h"

// func fetch(spans []span)
TEXT ·fetch(SB), NOSPLIT, $0-24
	MOVD spans_base+0(FP), R0
	MOVD spans_len+8(FP), R1

next:
	CBZ   R1, done
	LDP.P 16(R0), (R2, R3)
	AND   $-64, R2

line:
	PRFM (R2), PLDL2KEEP
	ADD  $64, R2
	CMP  R3, R2
	BLO  line
	SUB  $1, R1
	B    next

done:
	RET
