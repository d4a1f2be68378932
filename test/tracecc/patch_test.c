/* patch_site on instructions whose shape no compiler can change. Each test has a process of its
 * own, so each starts with the code as it is written here. */
#ifdef __x86_64__
#include "libtrace/adapter.h"
#include "libtrace/record/patch.h"

#include <criterion/criterion.h>
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <unistd.h>

#define FUNCTION(name, body) ".text\n" #name ": .cfi_startproc\n" body ".cfi_endproc\n"
#define FRAMED(body) "push %rbx\n" body "pop %rbx\nret\n"
#define LOAD(name) "lea " #name "(%rip), %rdi\n"

// clang-format off
__asm__(
    FUNCTION(hot, "ret\n")
    FUNCTION(rare, "ret\n")
    FUNCTION(stub, "endbr64\nbnd jmp *hook_slot(%rip)\n")
    FUNCTION(direct, FRAMED(LOAD(direct) "call hook\n"))
    FUNCTION(through_stub, FRAMED(LOAD(through_stub) "call stub\n"))
    FUNCTION(through_slot, FRAMED(LOAD(through_slot) "call *hook_slot(%rip)\n"))
    FUNCTION(through_register, FRAMED(LOAD(through_register) "mov hook_slot(%rip), %rax\n"
                                      "call *%rax\n"))
    FUNCTION(ends_in_jump, "incl effects(%rip)\n" LOAD(ends_in_jump) "{disp32} jmp stub\n")
    FUNCTION(inlines_hot, FRAMED(LOAD(hot) "call hook\n"))
    FUNCTION(merged, FRAMED("test %edi, %edi\n" LOAD(rare) "jz 1f\n" LOAD(hot) "1: call hook\n"))
    FUNCTION(merged_early, FRAMED("test %edi, %edi\nlea hot(%rip), %rbx\n"
                                  "mov rare_slot(%rip), %rax\ncmovz %rax, %rbx\n.fill 200, 1, 0x90\n"
                                  "mov %rbx, %rdi\ncall hook\n"))
    FUNCTION(marked, FRAMED(LOAD(rare) "call hook\n.fill 60, 1, 0x90\n"
                            LOAD(hot) "call hook\nnopl 0x74(%rax)\n")));
// clang-format on

void hot(void), rare(void), direct(void), through_stub(void), through_slot(void),
    through_register(void), ends_in_jump(void), inlines_hot(void), marked(void);
void merged(int is_hot), merged_early(int is_hot);

static atomic_int silenced_calls, rare_calls;
static bool rare_is_silenced;
__attribute__((used)) static volatile int effects;

__attribute__((used, noinline)) static void hook(void *function)
{
    if (function == (void *)rare && !rare_is_silenced) {
        rare_calls++;
        return;
    }
    silenced_calls++;
    patch_site(__builtin_return_address(0), (const void *)hook, function);
}

__attribute__((used)) static const void *hook_slot = (const void *)hook,
                                        *rare_slot = (const void *)rare;

void tprof_note(const char *format, ...)
{
    cr_assert_fail("%s", format);
}

static int calls_in_ten(void (*function)(void))
{
    silenced_calls = 0;
    for (int i = 0; i < 10; i++)
        function();
    return silenced_calls;
}

/* Has the kernel write back the byte that is there. */
static bool can_write(void *address)
{
    int ends[2];

    cr_assert(pipe(ends) == 0 && write(ends[1], address, 1) == 1);
    return read(ends[0], address, 1) == 1;
}

Test(patch, each_form_of_call_is_made_once)
{
    errno = EDOM;
    cr_assert_eq(calls_in_ten(direct), 1);
    cr_assert_eq(errno, EDOM);
    cr_assert_eq(calls_in_ten(through_stub), 1);
    cr_assert_eq(calls_in_ten(through_slot), 1);
    cr_assert_eq(calls_in_ten(inlines_hot), 1);
    cr_assert_not(can_write((void *)direct));
}

Test(patch, a_call_through_a_register_stays)
{
    cr_assert_eq(calls_in_ten(through_register), 10);
}

Test(patch, a_final_jump_becomes_a_return_and_the_caller_is_left_alone)
{
    for (int i = 0; i < 10; i++)
        ends_in_jump();
    cr_assert_eq(effects, 10);
    cr_assert_eq(silenced_calls, 1);
}

Test(patch, a_shared_call_stays_until_both_functions_are_silenced)
{
    for (int i = 0; i < 10; i++) {
        merged(i % 2);
        merged_early(i % 2);
    }
    cr_assert_eq(rare_calls, 10);
    rare_is_silenced = true;
    merged(0);
    silenced_calls = 0;
    for (int i = 0; i < 10; i++) {
        merged(1);
        merged_early(1);
    }
    cr_assert_eq(silenced_calls, 1);
}

Test(patch, a_marked_call_goes_whatever_is_around_it)
{
    cr_assert_eq(calls_in_ten(marked), 1);
    cr_assert_eq(rare_calls, 10);
}

Test(patch, code_that_the_program_made_writable_stays_so)
{
    void *page = (void *)((uintptr_t)direct & -(uintptr_t)4096);

    cr_assert_eq(mprotect(page, 8192, PROT_READ | PROT_WRITE | PROT_EXEC), 0);
    cr_assert_eq(calls_in_ten(direct), 1);
    cr_assert(can_write((void *)direct));
}

static void *call_all(void *unused)
{
    for (int i = 0; i < 100000; i++) {
        direct();
        through_stub();
        through_slot();
    }
    return unused;
}

Test(patch, threads_may_run_the_code_meanwhile)
{
    pthread_t threads[4];

    for (int i = 0; i < 4; i++)
        cr_assert_eq(pthread_create(&threads[i], NULL, call_all, NULL), 0);
    for (int i = 0; i < 4; i++)
        pthread_join(threads[i], NULL);
    call_all(NULL);
    cr_assert_eq(calls_in_ten(direct) + calls_in_ten(through_stub) + calls_in_ten(through_slot), 0);
}
#endif
