#include "go_asm.h"
#include "textflag.h"

#define SYS_rt_sigreturn 15

// entry is the signal handler. It turns C's convention into Go's, and back.
TEXT entry<>(SB), NOSPLIT|NOFRAME, $0
	ADJSP	$104
	MOVQ	DI, 32(SP)
	MOVQ	SI, 40(SP)
	MOVQ	DX, 48(SP)
	MOVQ	BX, 56(SP)
	MOVQ	BP, 64(SP)
	MOVQ	R12, 72(SP)
	MOVQ	R13, 80(SP)
	MOVQ	R14, 88(SP)
	MOVQ	R15, 96(SP)
	MOVQ	DI, AX // the arguments, the goroutine and a zero, where Go's own functions expect them
	MOVQ	SI, BX
	MOVQ	DX, CX
	MOVQ	(TLS), R14
	XORPS	X15, X15
	MOVQ	·handler(SB), DX
	MOVQ	0(DX), R12
	CALL	R12
	MOVQ	32(SP), DI
	MOVQ	40(SP), SI
	MOVQ	48(SP), DX
	MOVQ	56(SP), BX
	MOVQ	64(SP), BP
	MOVQ	72(SP), R12
	MOVQ	80(SP), R13
	MOVQ	88(SP), R14
	MOVQ	96(SP), R15
	ADJSP	$-104
	TESTQ	AX, AX
	JEQ	handled
	JMP	AX

handled:
	RET

// restorer is where a handler returns to.
TEXT restorer<>(SB), NOSPLIT|NOFRAME, $0
	MOVQ	$SYS_rt_sigreturn, AX
	SYSCALL
	INT	$3

// func entryPoints() (entry, restorer uintptr)
TEXT ·entryPoints(SB), NOSPLIT, $0-16
	LEAQ	entry<>(SB), AX
	MOVQ	AX, entry+0(FP)
	LEAQ	restorer<>(SB), AX
	MOVQ	AX, restorer+8(FP)
	RET

// func systemCall(number, a, b, c, d uintptr) uintptr
TEXT ·systemCall(SB), NOSPLIT, $0-48
	MOVQ	number+0(FP), AX
	MOVQ	a+8(FP), DI
	MOVQ	b+16(FP), SI
	MOVQ	c+24(FP), DX
	MOVQ	d+32(FP), R10
	SYSCALL
	MOVQ	AX, ret+40(FP)
	RET

// func stackBounds() (low, high uintptr)
// They are the first two words of the thread's goroutine, if it has one.
TEXT ·stackBounds(SB), NOSPLIT, $0-16
	MOVQ	$0, low+0(FP)
	MOVQ	$0, high+8(FP)
	MOVQ	(TLS), AX
	TESTQ	AX, AX
	JEQ	none
	MOVQ	0(AX), BX
	MOVQ	BX, low+0(FP)
	MOVQ	8(AX), BX
	MOVQ	BX, high+8(FP)

none:
	RET

// func claim(word *uintptr, value uintptr) bool
// It sets the word, if that is 0.
TEXT ·claim(SB), NOSPLIT, $0-17
	MOVQ	word+0(FP), BX
	MOVQ	value+8(FP), CX
	XORL	AX, AX
	LOCK
	CMPXCHGQ	CX, 0(BX)
	SETEQ	ret+16(FP)
	RET

// func setTrapFlag()
TEXT ·setTrapFlag(SB), NOSPLIT|NOFRAME, $0
	PUSHFQ
	ORQ	$const_trapFlag, (SP)
	POPFQ
	RET
