//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// DI      the soloState          R8-R11  the bot's stream
// SI      soloState.exits        R12     the Wumpus's room, as a bit
// AX      the room, as a bit     R13     rooms where something happens: hazards, the Wumpus and loose arrows
// BX      a set to choose from   R14     the round
// CX, DX  scratch                R15     the next round that needs more than a move

// CHOOSE turns the random word in DX into one bit of BX, in CX, as Word.Nth(Stream.Below(Count)) would.
#define CHOOSE \
	POPCNTQ BX, CX;     \
	MULXQ   CX, CX, DX; \
	CMPQ    CX, $64;    \
	JCS     giveup;     \
	MOVL    $1, CX;     \
	SHLXQ   DX, CX, CX; \
	PDEPQ   BX, CX, CX

// BOT and CHANCE each take one step of xoshiro256++, with its output in DX.
#define BOT \
	LEAQ (R8)(R11*1), DX; \
	ROLQ $23, DX;         \
	ADDQ R8, DX;          \
	MOVQ R9, CX;          \
	SHLQ $17, CX;         \
	XORQ R8, R10;         \
	XORQ R9, R11;         \
	XORQ R10, R9;         \
	XORQ R11, R8;         \
	XORQ CX, R10;         \
	ROLQ $45, R11

#define CHANCE \
	MOVQ (soloState_chance+0)(DI), CX;  \
	MOVQ (soloState_chance+24)(DI), DX; \
	XORQ CX, (soloState_chance+16)(DI); \
	ADDQ CX, DX;                        \
	ROLQ $23, DX;                       \
	ADDQ CX, DX;                        \
	MOVQ (soloState_chance+8)(DI), CX;  \
	XORQ (soloState_chance+24)(DI), CX; \
	XORQ CX, (soloState_chance+0)(DI);  \
	ROLQ $45, CX;                       \
	MOVQ CX, (soloState_chance+24)(DI); \
	MOVQ (soloState_chance+8)(DI), CX;  \
	SHLQ $17, CX;                       \
	XORQ (soloState_chance+16)(DI), CX; \
	MOVQ CX, (soloState_spare)(DI);     \
	MOVQ (soloState_chance+16)(DI), CX; \
	XORQ CX, (soloState_chance+8)(DI);  \
	MOVQ (soloState_spare)(DI), CX;     \
	MOVQ CX, (soloState_chance+16)(DI)

// EXITS loads BX with the exits of the room whose bit is given.
#define EXITS(room) \
	TZCNTQ room, BX; \
	SHLL   $5, BX;   \
	MOVQ   (SI)(BX*1), BX

#define EVENTFUL \
	MOVQ soloState_free(DI), R13;  \
	NOTQ R13;                      \
	ORQ  soloState_loose(DI), R13; \
	ORQ  R12, R13

// func soloRounds(d *soloState) (rounds int, end fate)
TEXT ·soloRounds(SB), NOSPLIT, $0-17
	MOVQ  d+0(FP), DI
	MOVQ  soloState_exits(DI), SI
	MOVQ  (soloState_bot+0)(DI), R8
	MOVQ  (soloState_bot+8)(DI), R9
	MOVQ  (soloState_bot+16)(DI), R10
	MOVQ  (soloState_bot+24)(DI), R11
	MOVL  $1, DX
	MOVQ  soloState_room(DI), CX
	SHLXQ CX, DX, AX
	MOVQ  soloState_wumpus(DI), CX
	SHLXQ CX, DX, R12
	EVENTFUL
	XORL  R14, R14

schedule:
	LEAQ    const_arrowEvery(R14), R15
	CMPQ    R15, soloState_lastRound(DI)
	CMOVQGT soloState_lastRound(DI), R15

round:
	INCQ  R14
	EXITS(AX)
	BOT
	CHOOSE
	TESTQ R12, BX
	JNZ   smell

walk:
	MOVQ  CX, AX
	TESTQ R13, AX
	JNZ   enter

done:
	CMPQ  R14, R15
	JNE   round
	CMPQ  R14, soloState_lastRound(DI)
	JEQ   giveup

	// An arrow appears.
	ANDNQ soloState_free(DI), R12, BX
	ANDNQ BX, AX, BX
	CHANCE
	CHOOSE
	TESTQ CX, soloState_loose(DI)
	JNZ   giveup
	ORQ   CX, soloState_loose(DI)
	ORQ   CX, R13
	JMP   schedule

smell:
	CMPQ soloState_arrows(DI), $0
	JEQ  walk
	CMPQ CX, R12
	JEQ  slain
	DECQ soloState_arrows(DI)
	EXITS(R12)
	CHANCE
	CHOOSE
	CMPQ CX, AX
	JEQ  eaten
	MOVQ CX, R12
	EVENTFUL
	JMP  done

enter:
	CMPQ  AX, R12
	JEQ   eaten
	TESTQ AX, soloState_pits(DI)
	JNZ   pit
	TESTQ AX, soloState_bats(DI)
	JZ    pickup
	ANDNQ soloState_free(DI), R12, BX
	CHANCE
	CHOOSE
	MOVQ  CX, AX
	TESTQ AX, soloState_loose(DI)
	JZ    done

pickup:
	INCQ soloState_arrows(DI)
	XORQ AX, soloState_loose(DI)
	XORQ AX, R13
	JMP  done

slain:
	MOVB $const_slewWumpus, end+16(FP)
	JMP  over

eaten:
	MOVB $const_eaten, end+16(FP)
	JMP  over

pit:
	MOVB $const_fellInPit, end+16(FP)
	JMP  over

giveup:
	MOVB $const_survived, end+16(FP)

over:
	MOVQ R14, rounds+8(FP)
	RET
