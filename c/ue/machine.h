/* What differs between amd64 and arm64. The code is in machine_linux_*.S. */
#ifndef GORCCE_MACHINE_H
#define GORCCE_MACHINE_H

#include <stdint.h>

/* FRAME_ gives the words of what gorcce_switch leaves on a stack. */
#ifdef __x86_64__
#define STACK_POINTER(context) ((char *)(context)->uc_mcontext.gregs[REG_RSP])
#define PROGRAM_COUNTER(context) (context)->uc_mcontext.gregs[REG_RIP]
#define POP_RETURN_ADDRESS(context) ((context)->uc_mcontext.gregs[REG_RSP] += 8, ((uintptr_t *)STACK_POINTER(context))[-1])
#define SAVE_REGISTERS __asm__ volatile("" ::: "rbx", "r12", "r13", "r14", "r15")
enum { FRAME_CONTROL = 0, FRAME_ENTRY = 5, FRAME_RETURN = 7, FRAME_WORDS = 8 };
#define FIRST_CONTROL 0x037f00001f80 /* how a process starts to round: x87, and SSE */
#else
#define STACK_POINTER(context) ((char *)(context)->uc_mcontext.sp)
#define PROGRAM_COUNTER(context) (context)->uc_mcontext.pc
#define POP_RETURN_ADDRESS(context) (context)->uc_mcontext.regs[30]
#define SAVE_REGISTERS __asm__ volatile("" ::: "x19", "x20", "x21", "x22", "x23", "x24", "x25", "x26", "x27", "x28")
enum { FRAME_CONTROL = 20, FRAME_ENTRY = 2, FRAME_RETURN = 1, FRAME_WORDS = 22 };
#define FIRST_CONTROL 0
#endif

/* Stops on this stack, and notes where in a gorcce_context. Goes on where another has
 * stopped, whose own call of this function then returns answer. */
int gorcce_switch(void *from, uintptr_t sp, uintptr_t thread, int answer);

/* The kernel's note, which says how the thread pointer may be set. */
extern unsigned long gorcce_hwcap2 __attribute__((visibility("hidden")));

/* Where a new tenant's first switch returns to. It jumps to the frame's entry. */
void gorcce_launch(void);

/* Never returns. To a debugger its caller is the stopped stack at *sp. */
void gorcce_park(const uintptr_t *sp);

/* Returns valgrind's answer to a request and its five arguments, or 0 without valgrind. */
uintptr_t gorcce_client_request(const uintptr_t request[6]);

/* Calls function on the stack that ends at top. */
void gorcce_call_on(void *top, void (*function)(void *), void *argument);

#endif
