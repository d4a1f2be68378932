#include "libtrace/sampler/python/interpreter.h"

#include "common/base/compiler.h"
#include "common/base/sys.h"
#include "common/format/samples.h"
#include "libtrace/adapter.h"
#include "libtrace/sampler/python/exports.h"

#include <link.h>

/* Another thread may change the loader's list while it is read, so it may seem to have no end. */
#define MAX_LINK_MAPS 8192
/* The layouts of a version are fixed from its first release candidate on. */
#define RELEASE_CANDIDATE 0xc

static const struct python_interpreter *interpreter;
static bool is_examined[1 << (64 - SPOOL_ADDRESS_BITS)]; /* for each module */

static struct code_span span_of(const struct exports *exports, const char *name)
{
    struct exported function = exports_find(exports, name);

    return (struct code_span){
        function.address != 0 ? tprof_code_address((const void *)function.address) : 0,
        function.size};
}

/* Returns the version in the form of PY_VERSION_HEX, or 0 for one before 3.9. The two that have no
 * Py_Version are known by a function that each brought in. */
static uint32_t version_of(const struct exports *exports)
{
    uintptr_t version = exports_find(exports, "Py_Version").address;

    if (version != 0)
        return (uint32_t)checked_word(exports->memory, version);
    if (exports_find(exports, "PyIter_Send").address != 0)
        return 0x030a00f0;
    return exports_find(exports, "PyFrame_GetCode").address != 0 ? 0x030900f0 : 0;
}

/* A build that is free-threaded, or that traces references, has a longer header in each object. */
static bool has_layout(struct checked_memory *memory, uintptr_t code_type,
                       const struct python_layout *layout)
{
    return checked_word(memory, code_type + TYPE_BASIC_SIZE) == layout->code.size &&
           checked_equals(memory, checked_word(memory, code_type + TYPE_NAME), "code",
                          sizeof "code");
}

static void describe(struct python_interpreter *found, const struct exports *exports)
{
    struct exports program = exports_of(exports->memory, (uintptr_t)_r_debug.r_map);
    uint32_t version = version_of(exports);

    found->major = version >> 24;
    found->minor = version >> 16 & 0xff;
    found->evaluate_frame = span_of(exports, "_PyEval_EvalFrameDefault");
    found->evaluate_code = span_of(exports, "PyEval_EvalCode");
    /* A program that names the type has its own copy, which the library then uses too. */
    found->code_type = exports_find(&program, "PyCode_Type").address
                           ?: exports_find(exports, "PyCode_Type").address;

    const struct python_layout *layout = python_layout_of(found->minor);

    if (found->major == 3 && (version >> 4 & 0xf) >= RELEASE_CANDIDATE && layout != NULL &&
        has_layout(exports->memory, found->code_type, layout))
        found->layout = layout;
}

/* Makes the module at `map` the interpreter, if it is one and has the number `module`. */
static void try_map(struct checked_memory *memory, uintptr_t map, unsigned module)
{
    struct exports exports = exports_of(memory, map);
    uintptr_t function = exports_find(&exports, "PyGILState_GetThisThreadState").address;
    uint64_t code_address = function != 0 ? tprof_code_address((const void *)function) : 0;
    struct python_interpreter *found =
        samples_mark_of(code_address) == module ? tprof_alloc(sizeof *found) : NULL;

    if (found == NULL)
        return;
    found->module = module;
    found->thread_state = (void *(*)(void))function;
    found->thread_state_code_address = code_address;
    describe(found, &exports);
    STORE(interpreter, found);
}

static bool is_named_python(struct checked_memory *memory, uintptr_t map)
{
    uintptr_t path = checked_word(memory, map + offsetof(struct link_map, l_name));
    bool is_found = false;

    for (uint8_t byte; path != 0 && (byte = checked_byte(memory, path)) != '\0'; path++)
        if (byte == '/')
            is_found = false;
        else if (byte == 'p')
            is_found |= checked_equals(memory, path, "python", sizeof "python" - 1);
    return is_found;
}

NEVER_INLINE void examine(unsigned module)
{
    struct checked_memory memory = {0};
    uintptr_t map = (uintptr_t)_r_debug.r_map;

    for (size_t i = 0; map != 0 && i < MAX_LINK_MAPS; i++) {
        if (i == 0 || is_named_python(&memory, map))
            try_map(&memory, map, module);
        map = checked_word(&memory, map + offsetof(struct link_map, l_next));
    }
    STORE(is_examined[module], true);
}

static bool has_module(const uint64_t *frames, size_t count, unsigned module)
{
    for (size_t i = 0; i < count; i++)
        if (samples_mark_of(frames[i]) == module)
            return true;
    return false;
}

static bool is_in_place(const struct python_interpreter *known)
{
    return tprof_code_address((const void *)known->thread_state) ==
           known->thread_state_code_address;
}

/* The recorder learns of an unloaded library only when dlclose has returned. */
static bool is_loaded(const struct python_interpreter *known)
{
    struct checked_memory memory = {0};

    return checked_is_readable(&memory, (uintptr_t)known->thread_state, 1) && is_in_place(known);
}

static const struct python_interpreter *find(const uint64_t *frames, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        unsigned module = samples_mark_of(frames[i]);

        if (UNLIKELY(!LOAD(is_examined[module])) && module != 0)
            examine(module);
    }

    const struct python_interpreter *known = LOAD(interpreter);

    if (known == NULL)
        return NULL;
    if (!has_module(frames, count, known->module))
        return frames[count - 1] == SAMPLES_UNKNOWN_CALLERS && is_loaded(known) ? known : NULL;
    if (is_in_place(known))
        return known;
    /* The library was closed, and opened again at another address. */
    STORE(interpreter, NULL);
    examine(known->module);
    return LOAD(interpreter);
}

static bool runs_python_code(const struct python_interpreter *known, const uint64_t *frames,
                             size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (code_span_holds(&known->evaluate_frame, frames[i]) ||
            code_span_holds(&known->evaluate_code, frames[i]))
            return true;
    return false;
}

#define ONLY_C_FRAMES                                                                              \
    ", so its samples show the interpreter's C functions in place of Python's. tprof can read "    \
    "the releases of CPython 3.9 to 3.13, unless they are free-threaded or trace references."

static void note_unknown(const struct python_interpreter *unknown)
{
    static int noted_by;
    int pid = (int)SYS(getpid, 0);

    if (__atomic_exchange_n(&noted_by, pid, __ATOMIC_RELAXED) == pid)
        return;
    if (unknown->major == 0)
        tprof_note("The program runs a Python older than 3.9" ONLY_C_FRAMES);
    else
        tprof_note("The program runs an unknown build of Python %u.%u" ONLY_C_FRAMES,
                   unknown->major, unknown->minor);
}

const struct python_interpreter *python_interpreter_in(const uint64_t *frames, size_t count)
{
    const struct python_interpreter *known = find(frames, count);

    if (known == NULL || known->layout != NULL)
        return known;
    if (runs_python_code(known, frames, count))
        note_unknown(known);
    return NULL;
}
