//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// Turns bytes ordered [lane][die] into [die][lane].
DATA transpose<>+0(SB)/8, $0x0d0905010c080400
DATA transpose<>+8(SB)/8, $0x0f0b07030e0a0602
GLOBL transpose<>(SB), RODATA|NOPTR, $16

// Rooms 0 to 7, once for each lane.
DATA firstRooms<>+0(SB)/8, $0x0101010100000000
DATA firstRooms<>+8(SB)/8, $0x0303030302020202
DATA firstRooms<>+16(SB)/8, $0x0505050504040404
DATA firstRooms<>+24(SB)/8, $0x0707070706060606
GLOBL firstRooms<>(SB), RODATA|NOPTR, $32

// func rollLanes(states *[4][lanes]uint64, dice []diceWord, d *dealer) (fair uint64)
TEXT ·rollLanes(SB), NOSPLIT, $0-48
	MOVQ    states+0(FP), AX
	MOVQ    dice_base+8(FP), SI
	MOVQ    dice_len+16(FP), CX
	MOVQ    d+32(FP), DI
	ADDQ    $dealer_faces, DI
	VMOVDQU 0(AX), Y0
	VMOVDQU 32(AX), Y1
	VMOVDQU 64(AX), Y2
	VMOVDQU 96(AX), Y3
	VMOVDQU transpose<>(SB), X9
	VPXOR   Y8, Y8, Y8           // not zero in a lane with a biased die

word:
	// One step of xoshiro256++, with its output in Y4.
	VPADDQ Y0, Y3, Y4
	VPSLLQ $23, Y4, Y5
	VPSRLQ $41, Y4, Y4
	VPOR   Y5, Y4, Y4
	VPADDQ Y0, Y4, Y4
	VPSLLQ $17, Y1, Y5
	VPXOR  Y0, Y2, Y2
	VPXOR  Y1, Y3, Y3
	VPXOR  Y2, Y1, Y1
	VPXOR  Y3, Y0, Y0
	VPXOR  Y5, Y2, Y2
	VPSLLQ $45, Y3, Y5
	VPSRLQ $19, Y3, Y3
	VPOR   Y5, Y3, Y3

	// Sixteen dice: the high half of bits*sides is the face, and the low half tells of bias.
	VPBROADCASTQ diceWord_sides(SI), Y5
	VPBROADCASTQ diceWord_biased(SI), Y6
	VPMULLW      Y4, Y5, Y7
	VPMULHUW     Y4, Y5, Y4
	VPSUBUSW     Y7, Y6, Y7
	VPOR         Y7, Y8, Y8
	VEXTRACTI128 $1, Y4, X5
	VPACKUSWB    X5, X4, X4
	VPSHUFB      X9, X4, X4
	VMOVDQU      X4, (DI)

	ADDQ $diceWord__size, SI
	ADDQ $16, DI
	DECQ CX
	JNZ  word

	VPXOR     Y0, Y0, Y0
	VPCMPEQQ  Y0, Y8, Y8
	VMOVMSKPD Y8, AX
	MOVQ      AX, fair+40(FP)
	VZEROUPPER
	RET

// The ring is built as each room's predecessor, eight rooms to a register, from Y0 to Y7. Room AX enters it after the
// room on its die, and so becomes the predecessor of whichever earlier room had that one. Y8 holds the dice, and Y9 the
// room. Following links in memory instead would make each load wait for the stores before it.
#define CUTIN(rooms) \
	VPCMPEQB  Y8, rooms, Y10; \
	VPBLENDVB Y10, Y9, rooms, rooms

#define CUTIN0
#define CUTIN1 CUTIN(Y0)
#define CUTIN2 CUTIN1; CUTIN(Y1)
#define CUTIN3 CUTIN2; CUTIN(Y2)
#define CUTIN4 CUTIN3; CUTIN(Y3)
#define CUTIN5 CUTIN4; CUTIN(Y4)
#define CUTIN6 CUTIN5; CUTIN(Y5)
#define CUTIN7 CUTIN6; CUTIN(Y6)

// ENTER lets the eight rooms of a register enter, each with its die as its predecessor. Until then a room has all ones,
// which match no die. Y12 numbers the register's rooms, Y13 holds eights and Y14 ones.
#define ENTER(rooms, earlier, loop) \
	VMOVDQA Y14, rooms;                        \
	LEAQ    8(AX), DX;                         \
	CMPQ    DX, CX;                            \
	CMOVQGT CX, DX;                            \
loop:                                          \
	VPBROADCASTD dealer_faces(DI)(AX*4), Y8;   \
	earlier;                                   \
	CUTIN(rooms);                              \
	VPCMPEQB  Y9, Y12, Y10;                    \
	VPBLENDVB Y10, Y8, rooms, rooms;           \
	VPSUBB    Y14, Y9, Y9;                     \
	INCQ      AX;                              \
	CMPQ      AX, DX;                          \
	JLT       loop;                            \
	VPADDB    Y13, Y12, Y12;                   \
	CMPQ      AX, CX;                          \
	JGE       entered

// In these, DI is the dealer and AX the room. AVX2 cannot scatter, so they are scalar.

#define INVERT(lane) \
	MOVBLZX (dealer_prev+lane)(DI)(AX*4), BX; \
	MOVB    AX, (dealer_next+lane)(DI)(BX*4)

// JOINBACK adds the far end of the room's third tunnel. SI points to the room's row of backs.
#define JOINBACK(lane) \
	MOVBLZX (dealer_thirds+lane)(DI)(AX*4), BX; \
	MOVQ    (8*lane)(SI), DX;                   \
	SHLL    $5, BX;                             \
	ORQ     DX, (dealer_exits+8*lane)(DI)(BX*1)

// SKIP adds 1 to each byte of Y0 that has reached the matching byte of taken. Y14 is all ones.
#define SKIP(taken) \
	VPCMPGTB Y0, taken, Y5; \
	VPXOR    Y14, Y5, Y5;   \
	VPSUBB   Y5, Y0, Y0

// func digLanes(d *dealer, rooms int)
TEXT ·digLanes(SB), NOSPLIT, $0-16
	MOVQ d+0(FP), DI
	MOVQ rooms+8(FP), CX

	VMOVDQU      firstRooms<>(SB), Y12
	MOVL         $8, BX
	VMOVD        BX, X13
	VPBROADCASTB X13, Y13
	VPCMPEQB     Y14, Y14, Y14
	VPXOR        Y9, Y9, Y9
	XORL         AX, AX
	ENTER(Y0, CUTIN0, enter0)
	ENTER(Y1, CUTIN1, enter1)
	ENTER(Y2, CUTIN2, enter2)
	ENTER(Y3, CUTIN3, enter3)
	ENTER(Y4, CUTIN4, enter4)
	ENTER(Y5, CUTIN5, enter5)
	ENTER(Y6, CUTIN6, enter6)
	ENTER(Y7, CUTIN7, enter7)

entered:
	VMOVDQU Y0, (dealer_prev+32*0)(DI)
	VMOVDQU Y1, (dealer_prev+32*1)(DI)
	VMOVDQU Y2, (dealer_prev+32*2)(DI)
	VMOVDQU Y3, (dealer_prev+32*3)(DI)
	VMOVDQU Y4, (dealer_prev+32*4)(DI)
	VMOVDQU Y5, (dealer_prev+32*5)(DI)
	VMOVDQU Y6, (dealer_prev+32*6)(DI)
	VMOVDQU Y7, (dealer_prev+32*7)(DI)
	XORL    AX, AX

invert:
	INVERT(0)
	INVERT(1)
	INVERT(2)
	INVERT(3)
	INCQ AX
	CMPQ AX, CX
	JLT  invert

	// Eight rooms at a time: count the die's face past the room and its two neighbours, in ascending order.
	LEAQ    dealer_faces(DI)(CX*4), SI
	VMOVDQU firstRooms<>(SB), Y12
	XORL    AX, AX

aim:
	VMOVDQU (SI)(AX*4), Y0
	VMOVDQU dealer_next(DI)(AX*4), Y1
	VMOVDQU dealer_prev(DI)(AX*4), Y2
	VPMINUB Y1, Y2, Y3
	VPMAXUB Y1, Y2, Y4
	VPMINUB Y12, Y3, Y1
	VPMAXUB Y12, Y3, Y2
	VPMINUB Y4, Y2, Y2
	VPMAXUB Y12, Y4, Y3
	SKIP(Y1)
	SKIP(Y2)
	SKIP(Y3)
	VMOVDQU Y0, dealer_thirds(DI)(AX*4)
	VPADDB  Y13, Y12, Y12
	ADDQ    $8, AX
	CMPQ    AX, CX
	JLT     aim

	// Room by room: dig the third tunnel unless an earlier room's has arrived.
	VPXOR  Y8, Y8, Y8    // the rooms that are served
	VPXOR  Y9, Y9, Y9
	VPSRLQ $63, Y14, Y10 // 1
	VPOR   Y10, Y10, Y11 // the room's bit
	VPSRLQ $58, Y14, Y12 // 63 less the room
	MOVQ   DI, SI
	XORL   AX, AX

dig:
	VPMOVZXBQ dealer_next(DI)(AX*4), Y0
	VPMOVZXBQ dealer_prev(DI)(AX*4), Y1
	VPMOVZXBQ dealer_thirds(DI)(AX*4), Y2
	VPSLLVQ   Y0, Y10, Y0
	VPSLLVQ   Y1, Y10, Y1
	VPSLLVQ   Y2, Y10, Y2
	VPOR      Y1, Y0, Y0
	VPSLLVQ   Y12, Y8, Y3                 // the sign says whether this room is served
	VPOR      Y2, Y8, Y4
	VBLENDVPD Y3, Y8, Y4, Y8
	VBLENDVPD Y3, Y9, Y2, Y2
	VBLENDVPD Y3, Y9, Y11, Y5
	VPOR      Y2, Y0, Y0
	VMOVDQU   Y0, dealer_exits(SI)
	VMOVDQU   Y5, dealer_backs(SI)
	VPADDQ    Y11, Y11, Y11
	VPADDQ    Y14, Y12, Y12
	ADDQ      $32, SI
	INCQ      AX
	CMPQ      AX, CX
	JLT       dig
	VZEROUPPER

	LEAQ dealer_backs(DI), SI
	XORL AX, AX

joinback:
	JOINBACK(0)
	JOINBACK(1)
	JOINBACK(2)
	JOINBACK(3)
	ADDQ $32, SI
	INCQ AX
	CMPQ AX, CX
	JLT  joinback
	RET

// DRAW moves a card from the deck to place AX of the cards, and fills its place with card CX, the deck's last.
#define DRAW(lane) \
	MOVBLZX lane(SI)(AX*4), BX;               \
	MOVBLZX (dealer_deck+lane)(DI)(BX*4), DX; \
	MOVB    DX, (dealer_cards+lane)(DI)(AX*4); \
	MOVBLZX (dealer_deck+lane)(DI)(CX*4), DX; \
	MOVB    DX, (dealer_deck+lane)(DI)(BX*4)

#define STOCK(part) \
	VMOVDQU Y0, (dealer_deck+32*part)(DI); \
	VPADDB  Y1, Y0, Y0

// func drawLanes(d *dealer, faces *[lanes]uint8, rooms, cards, bats, pits int)
TEXT ·drawLanes(SB), NOSPLIT, $0-48
	MOVQ d+0(FP), DI
	MOVQ faces+8(FP), SI
	MOVQ rooms+16(FP), CX
	MOVQ cards+24(FP), R8

	VMOVDQU      firstRooms<>(SB), Y0
	MOVL         $8, BX
	VMOVD        BX, X1
	VPBROADCASTB X1, Y1
	STOCK(0)
	STOCK(1)
	STOCK(2)
	STOCK(3)
	STOCK(4)
	STOCK(5)
	STOCK(6)
	STOCK(7)
	XORL         AX, AX

draw:
	DECQ CX
	DRAW(0)
	DRAW(1)
	DRAW(2)
	DRAW(3)
	INCQ AX
	CMPQ AX, R8
	JLT  draw

	// The first cards make the set of bats, and the next the set of pits.
	VPCMPEQB Y1, Y1, Y1
	VPSRLQ   $63, Y1, Y1
	LEAQ     dealer_cards(DI), SI
	MOVQ     bats+32(FP), CX
	LEAQ     dealer_bats(DI), DX
	LEAQ     dealer_pits(DI), R8

set:
	VPXOR Y0, Y0, Y0
	JMP   more

member:
	VPMOVZXBQ (SI), Y2
	VPSLLVQ   Y2, Y1, Y2
	VPOR      Y2, Y0, Y0
	ADDQ      $4, SI

more:
	DECQ    CX
	JGE     member
	VMOVDQU Y0, (DX)
	MOVQ    pits+40(FP), CX
	CMPQ    DX, R8
	MOVQ    R8, DX
	JNE     set
	VZEROUPPER
	RET
