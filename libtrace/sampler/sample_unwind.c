/* libunwind's local mode takes the loader's lock, which the interrupted code may hold. It also
 * takes a lock of its own and two system calls for each frame. So this process is unwound as if it
 * were a remote one: libunwind reads the unwind tables and applies their rules, and each thread
 * caches the rules that it has met. */
#include "libtrace/sampler/sample_unwind.h"

#include "common/base/sys.h"
#include "common/format/core.h"
#include "common/format/samples.h"
#include "libtrace/adapter.h"

#include <dlfcn.h>
#include <libunwind.h>
#include <pthread.h>
#include <sched.h>
#include <string.h>

#define CACHE_BITS 9
#define PAGE_MASK (~(uintptr_t)4095)
/* libunwind opens a pipe as it starts, which must not take the numbers that the program expects. */
#define FIRST_PIPE_FD 64

#if defined(__x86_64__)
#define RULE_SIZE 192
#else
#define RULE_SIZE 1024
#endif

/* libunwind exports this for remote unwinders such as perf's, but does not declare it. */
int UNW_OBJ(dwarf_search_unwind_table)(unw_addr_space_t space, unw_word_t address,
                                       unw_dyn_info_t *table, unw_proc_info_t *found, int is_needed,
                                       void *argument);

/* How to get from the code between `start` and `end` to its caller. */
struct unwind_rule {
    uintptr_t start, end;
    uint64_t module; /* code address minus address, which changes if the module does */
    bool is_signal_frame;
    _Alignas(8) char state[RULE_SIZE];
};

struct stack_walk {
    const ucontext_t *context;
    uintptr_t address;        /* where a cursor starts */
    uintptr_t readable[2];    /* the last two pages that were found readable */
    struct unwind_rule *rule; /* the rule that is being looked up */
};

/* The form of .eh_frame_hdr that linkers write, with pairs of 4-byte offsets after it. */
struct frame_index {
    uint8_t encodings[4];
    int32_t frames;
    uint32_t count;
};
static const uint8_t USUAL_ENCODINGS[4] = {1, 0x1b, 0x03, 0x3b};

static unw_addr_space_t space;
/* A look-up takes a lock in libunwind, so no fork may happen during one. */
static int lookups, forks;

/* Tests the address with an invalid rt_sigprocmask call. The kernel reads the signal set first, so
 * it answers EINVAL only if the address is readable. */
static bool is_readable(struct stack_walk *walk, uintptr_t address)
{
    uintptr_t page = address & PAGE_MASK;

    if (page == 0 || address % sizeof(unw_word_t) != 0)
        return false;
    if (page == walk->readable[0] || page == walk->readable[1])
        return true;
    if (SYS(rt_sigprocmask, -1, address, NULL, sizeof(uint64_t)) != -EINVAL)
        return false;
    walk->readable[1] = walk->readable[0];
    walk->readable[0] = page;
    return true;
}

static int read_memory(unw_addr_space_t unused, unw_word_t address, unw_word_t *value, int is_write,
                       void *walk)
{
    (void)unused;
    if (is_write || !is_readable(walk, address))
        return -UNW_EINVAL;
    *value = *(const unw_word_t *)address;
    return 0;
}

#if defined(__x86_64__)
#define PROGRAM_COUNTER(machine) ((uintptr_t)(machine).gregs[REG_RIP])

static unw_word_t register_value(const mcontext_t *machine, unw_regnum_t number)
{
    static const int places[] = {REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI,
                                 REG_RBP, REG_RSP, REG_R8,  REG_R9,  REG_R10, REG_R11,
                                 REG_R12, REG_R13, REG_R14, REG_R15};

    return (unw_word_t)machine->gregs[places[number]];
}
#define LAST_REGISTER UNW_X86_64_R15
#define PC_REGISTER UNW_X86_64_RIP
#else
#define PROGRAM_COUNTER(machine) ((uintptr_t)(machine).pc)

static unw_word_t register_value(const mcontext_t *machine, unw_regnum_t number)
{
    return number == UNW_AARCH64_SP ? machine->sp : machine->regs[number];
}
#define LAST_REGISTER UNW_AARCH64_SP
#define PC_REGISTER UNW_AARCH64_PC
#endif

static int read_register(unw_addr_space_t unused, unw_regnum_t number, unw_word_t *value,
                         int is_write, void *argument)
{
    const struct stack_walk *walk = argument;

    (void)unused;
    if (is_write || number < 0 || (number > LAST_REGISTER && number != PC_REGISTER))
        return -UNW_EBADREG;
    *value =
        number == PC_REGISTER ? walk->address : register_value(&walk->context->uc_mcontext, number);
    return 0;
}

static int find_function(unw_addr_space_t own, unw_word_t address, unw_proc_info_t *found,
                         int is_needed, void *walk)
{
    struct dl_find_object object;

    if (_dl_find_object((void *)address, &object) != 0 || object.dlfo_eh_frame == NULL)
        return -UNW_ENOINFO;

    const struct frame_index *index = object.dlfo_eh_frame;

    if (memcmp(index->encodings, USUAL_ENCODINGS, sizeof USUAL_ENCODINGS) != 0)
        return -UNW_ENOINFO;

    unw_dyn_info_t table = {.start_ip = (uintptr_t)object.dlfo_map_start,
                            .end_ip = (uintptr_t)object.dlfo_map_end,
                            .format = UNW_INFO_FORMAT_REMOTE_TABLE,
                            .u.rti = {.segbase = (uintptr_t)index,
                                      .table_len = index->count,
                                      .table_data = (uintptr_t)(index + 1)}};

    return UNW_OBJ(dwarf_search_unwind_table)(own, address, &table, found, is_needed, walk);
}

static int find_no_generated_code(unw_addr_space_t unused, unw_word_t *list, void *walk)
{
    (void)unused, (void)list, (void)walk;
    return -UNW_ENOINFO;
}

static int keep_matching_rule(void *argument, void *state, size_t size, unw_word_t start,
                              unw_word_t end)
{
    struct stack_walk *walk = argument;

    if (walk->address >= end)
        return 0;
    if (size <= RULE_SIZE) {
        memcpy(walk->rule->state, state, size);
        walk->rule->start = start;
        walk->rule->end = end;
    }
    return -UNW_ESTOPUNWIND;
}

static void look_up(struct unwind_rule *rule, const ucontext_t *context, uintptr_t address)
{
    struct stack_walk walk = {context, address, {0}, rule};
    unw_cursor_t cursor;

    rule->end = 0;
    __atomic_add_fetch(&lookups, 1, __ATOMIC_SEQ_CST);
    if (__atomic_load_n(&forks, __ATOMIC_SEQ_CST) == 0 &&
        unw_init_remote(&cursor, space, &walk) == 0) {
        unw_reg_states_iterate(&cursor, keep_matching_rule, &walk);
        rule->is_signal_frame = rule->end != 0 && unw_is_signal_frame(&cursor) > 0;
    }
    __atomic_sub_fetch(&lookups, 1, __ATOMIC_SEQ_CST);
}

static struct unwind_rule *rule_at(struct unwind_rule *cache, const ucontext_t *context,
                                   uintptr_t address, uint64_t code_address)
{
    struct unwind_rule *rule =
        &cache[(address >> 5) * UINT64_C(0x9e3779b97f4a7c15) >> (64 - CACHE_BITS)];

    if (address < rule->start || address >= rule->end || rule->module != code_address - address) {
        look_up(rule, context, address);
        rule->module = code_address - address;
    }
    return rule->end != 0 ? rule : NULL;
}

static size_t unwind(void *cache, const ucontext_t *context, uint64_t *frames,
                     uintptr_t *stack_pointers)
{
    struct stack_walk walk = {.context = context, .address = PROGRAM_COUNTER(context->uc_mcontext)};
    unw_word_t address = walk.address;
    unw_cursor_t cursor;
    size_t count = 0;

    unw_init_remote(&cursor, space, &walk);
    while (count < SAMPLES_MAX_FRAMES - 1) {
        uint64_t code_address = tprof_code_address((const void *)address);

        /* A caller outside every module most likely comes from a wrong unwind table. */
        if (count > 0 && code_address >> SPOOL_ADDRESS_BITS == 0)
            break;
        unw_get_reg(&cursor, UNW_REG_SP, &stack_pointers[count]);
        frames[count++] = code_address;

        struct unwind_rule *rule = rule_at(cache, context, address, code_address);
        int step = rule != NULL ? unw_apply_reg_state(&cursor, rule->state) : -UNW_ENOINFO;

        if (step == 0)
            return count;
        if (step < 0 || unw_get_reg(&cursor, UNW_REG_IP, &address) != 0)
            break;
        /* A return address may belong to the next line or function. */
        address -= !rule->is_signal_frame;
    }
    stack_pointers[count] = UINTPTR_MAX;
    frames[count++] = SAMPLES_UNKNOWN_CALLERS;
    return count;
}

TPROF_EXPORT const struct unwinder tprof_unwinder = {sizeof(struct unwind_rule) << CACHE_BITS,
                                                     unwind};

static void before_fork(void)
{
    __atomic_add_fetch(&forks, 1, __ATOMIC_SEQ_CST);
    while (__atomic_load_n(&lookups, __ATOMIC_SEQ_CST) != 0)
        sched_yield();
}

static void after_fork_in_parent(void)
{
    __atomic_sub_fetch(&forks, 1, __ATOMIC_SEQ_CST);
}

static void after_fork_in_child(void)
{
    lookups = forks = 0;
}

__attribute__((constructor)) static void begin(void)
{
    unw_accessors_t accessors = {.find_proc_info = find_function,
                                 .get_dyn_info_list_addr = find_no_generated_code,
                                 .access_mem = read_memory,
                                 .access_reg = read_register};
    int fillers[FIRST_PIPE_FD], count = 0;
    ucontext_t context = {0};
    unw_cursor_t cursor;

    /* Occupy the low descriptors while libunwind opens its pipe. */
    for (int fd = 0; fd >= 0 && fd < FIRST_PIPE_FD - 1 && count < FIRST_PIPE_FD;)
        fd = fillers[count++] = sys_open("/", O_PATH);
    space = unw_create_addr_space(&accessors, 0);
    unw_init_remote(&cursor, space, &(struct stack_walk){.context = &context});
    while (count > 0)
        SYS(close, fillers[--count]);
    pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
}
