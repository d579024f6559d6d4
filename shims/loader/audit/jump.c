/* Each jump leaves its slot's address in the scratch register that both ABIs keep for linkers. */
#include "shims/loader/audit/jump.h"

#include <string.h>

#ifdef __aarch64__

int jump_encode(unsigned char *code, unsigned char *thunk, const struct jump_slot *slot)
{
    /* ldr x17, .+8; br x17 */
    const struct {
        uint32_t instructions[2];
        const void *thunk;
    } entry = {{0x58000051, 0xd61f0220}, thunk};
    /* ldr x16, .+16; ldr x17, [x16]; br x17; nop */
    const struct {
        uint32_t instructions[4];
        const void *slot;
    } through = {{0x58000090, 0xf9400211, 0xd61f0220, 0xd503201f}, slot};

    memcpy(thunk, &through, sizeof through);
    memcpy(code, &entry, sizeof entry);
    return sizeof entry;
}

__asm__(".text\n.globl jump_to_resolver\n.hidden jump_to_resolver\njump_to_resolver:\n"
        "stp x29, x30, [sp, -160]!\n"
        "stp x0, x1, [sp, 16]\nstp x2, x3, [sp, 32]\nstp x4, x5, [sp, 48]\nstp x6, x7, [sp, 64]\n"
        "str x8, [sp, 80]\nstp q0, q1, [sp, 96]\nstp q2, q3, [sp, 128]\n"
        "mov x0, x16\nbl jump_resolve\nmov x17, x0\n"
        "ldp x0, x1, [sp, 16]\nldp x2, x3, [sp, 32]\nldp x4, x5, [sp, 48]\nldp x6, x7, [sp, 64]\n"
        "ldr x8, [sp, 80]\nldp q0, q1, [sp, 96]\nldp q2, q3, [sp, 128]\n"
        "ldp x29, x30, [sp], 160\nbr x17\n");

#else

int jump_encode(unsigned char *code, unsigned char *thunk, const struct jump_slot *slot)
{
    /* movabs $slot, %r11; jmp *(%r11) */
    const struct __attribute__((packed)) {
        unsigned char move[2];
        const void *slot;
        unsigned char jump[3];
    } entry = {{0x49, 0xbb}, slot, {0x41, 0xff, 0x23}};

    (void)thunk;
    memcpy(code, &entry, sizeof entry);
    return sizeof entry;
}

/* No modelled function takes a floating argument. Seven pushes align the stack. */
__asm__(".text\n.globl jump_to_resolver\n.hidden jump_to_resolver\njump_to_resolver:\n"
        "push %rdi\npush %rsi\npush %rdx\npush %rcx\npush %r8\npush %r9\npush %rax\n"
        "mov %r11, %rdi\ncall jump_resolve\nmov %rax, %r11\n"
        "pop %rax\npop %r9\npop %r8\npop %rcx\npop %rdx\npop %rsi\npop %rdi\n"
        "jmp *%r11\n");

#endif
