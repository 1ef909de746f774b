/* A static program without libc that runs 10,000,000 instructions and at most five more. */
#if defined(__aarch64__)
__asm__(".globl _start\n_start: ldr x0, =5000000\n"
        "1: subs x0, x0, 1\n b.gt 1b\n"
        "mov x8, 93\n svc 0");
#elif defined(__x86_64__)
__asm__(".globl _start\n_start: mov $5000000, %edi\n"
        "1: dec %edi\n jg 1b\n"
        "mov $60, %eax\n syscall");
#else
void _start(void);
void _start(void)
{
    __builtin_trap();
}
#endif
