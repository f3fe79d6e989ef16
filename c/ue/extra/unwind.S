/* Unwinding information for all of Go's code, which has none that C's tools read.
 *
 * Go keeps a chain of frame pointers, and the chain goes on into the C that called
 * it. So one rule does: the frame pointer leads to the caller's, and the return
 * address lies next to that. The format is that of the LSB's "Exception Frames". */

#ifdef __x86_64__
#define FRAME_POINTER 6
#define RETURN_ADDRESS 16
#else
#define FRAME_POINTER 29
#define RETURN_ADDRESS 30
#endif

    .hidden gorcce_go_text

#ifdef __x86_64__
    .section .eh_frame, "a", %unwind
#else
    .section .eh_frame, "a", %progbits
#endif
    .balign 8
common:
    .long 2f - 1f
1:  .long 0                        /* a CIE */
    .byte 1                        /* version */
    .asciz "zR"
    .byte 1, 0x78, RETURN_ADDRESS  /* code in units of 1, data in units of -8 */
    .byte 1, 0x1b                  /* addresses are 4 bytes, relative */
#ifdef __x86_64__
    /* crosscall2 saves the pointer twice: 16 + 8 * (*rbp == rbp + 8) above it */
    .byte 0x0f, 11, 0x76, 0, 0x06, 0x76, 8, 0x29, 0x33, 0x24, 0x76, 16, 0x22
#else
    .byte 0x0c, FRAME_POINTER, 16  /* the frame ends 16 bytes above its pointer, */
#endif
    .byte 0x80 + RETURN_ADDRESS, 1 /* with the return address on top, */
    .byte 0x80 + FRAME_POINTER, 2  /* and then the caller's pointer */
    .balign 8, 0
2:  .long 4f - 3f
3:  .long 3b - common              /* an FDE */
    .long gorcce_go_text - .
    .long GO_TEXT_SIZE
    .byte 0
    .balign 8, 0
4:

    .section .note.GNU-stack, "", %progbits
