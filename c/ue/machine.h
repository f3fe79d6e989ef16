/* What differs between amd64 and arm64. The code is in machine_linux_*.S. */
#ifndef GORCCE_MACHINE_H
#define GORCCE_MACHINE_H

#ifdef __x86_64__
#define STACK_POINTER(context) ((char *)(context)->uc_mcontext.gregs[REG_RSP])
#else
#define STACK_POINTER(context) ((char *)(context)->uc_mcontext.sp)
#endif

/* Calls function on the stack that ends at top. */
void gorcce_call_on(void *top, void (*function)(void *), void *argument);

#endif
