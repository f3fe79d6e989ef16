/* Carries two files that archive.sh makes, so that a program needs none beside it. */

    .section .rodata
    .globl gorcce_stand_ins, gorcce_stand_ins_end, gorcce_go_functions
    .hidden gorcce_stand_ins, gorcce_stand_ins_end, gorcce_go_functions
gorcce_stand_ins:
    .incbin "tenant.so"
gorcce_stand_ins_end:
gorcce_go_functions:
    .incbin "go-functions.txt"
    .byte 0

    .section .note.GNU-stack, "", %progbits
