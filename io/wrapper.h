/* Defines wrappers for functions of the C library, and records their calls. */
#ifndef TPROF_IO_WRAPPER_H
#define TPROF_IO_WRAPPER_H
#include "common/base/compiler.h"
#include "common/format/io.h"
#include "libtrace/adapter.h"

#include <stdatomic.h>

#define LOAD_RELAXED(variable) atomic_load_explicit(&(variable), memory_order_relaxed)
#define STORE_RELAXED(variable, value)                                                             \
    atomic_store_explicit(&(variable), value, memory_order_relaxed)

struct io_function {
    const char *symbol;
    const char *name; /* the name in the program's source: `read` for __read_chk */
    enum tprof_role role;
    _Atomic uint32_t region;
    void *_Atomic real;
    _Atomic uint32_t buffered_calls; /* for stdio: see streams.h */
    _Atomic bool is_batched;
};

/* Begins the definition of `symbol`. Its name in C is wrap_`symbol`, which keeps it clear of the
 * macros, inline functions and redirections in libc's headers. It has no symbol version, so it
 * stands in for every version. */
#define WRAPPER(type, symbol_, name_, role_, parameters)                                           \
    TPROF_EXPORT type wrap_##symbol_ parameters __asm__(#symbol_);                                 \
    static struct io_function function_##symbol_ = {                                               \
        .symbol = #symbol_, .name = #name_, .role = TPROF_ROLE_##role_};                           \
    static struct io_function *const listed_##symbol_                                              \
        __attribute__((section("io_functions"), used)) = &function_##symbol_;                      \
    type wrap_##symbol_ parameters

/* The function that the wrapper of `symbol` hides. */
#define REAL(symbol) ((__typeof__(&wrap_##symbol))io_real(&function_##symbol))
/* Calls that function. `arguments` come in parentheses. */
#define CALL_REAL(symbol, arguments) REAL(symbol)(UNPARENTHESIZE arguments)

void *io_resolve(struct io_function *function);

static inline void *io_real(struct io_function *function)
{
    void *real = LOAD_RELAXED(function->real);

    return LIKELY(real != NULL) ? real : io_resolve(function);
}

/* One call of a wrapped function. */
struct io_call {
    struct io_function *function;
    const void *site;
    uint64_t start; /* when it began; set only for io_enter_late and io_enter_batch */
};

/* These describe the call of the wrapper in which they are written. TIMED_CALL also reads the
 * clock. */
#define THIS_CALL(symbol) ((struct io_call){&function_##symbol, __builtin_return_address(0), 0})
#define TIMED_CALL(symbol)                                                                         \
    ((struct io_call){&function_##symbol, __builtin_return_address(0), tprof_now()})

uint32_t io_region(struct io_function *function);

void io_pending_begin(const struct io_call *call);

/* CALL_REAL for a TIMED_CALL on a path, which may block for long before it is recorded. */
#define CALL_PENDING(call, symbol, arguments)                                                      \
    ({                                                                                             \
        io_pending_begin(&(call));                                                                 \
        __auto_type returned = CALL_REAL(symbol, arguments);                                       \
        tprof_pending_end();                                                                       \
        returned;                                                                                  \
    })

/* Whether this thread's calls are tprof's own or a hidden thread's. */
bool io_is_hidden(void);

/* These record a call's entry. They return NULL if nothing may be recorded now; otherwise io_leave
 * must follow. io_enter_late is for a call that began at `call->start` and only later proved worth
 * recording. io_enter_batch is for `calls` calls that returned long ago. */
struct tprof_thread *io_enter(const struct io_call *call);
struct tprof_thread *io_enter_late(const struct io_call *call);
struct tprof_thread *io_enter_batch(const struct io_call *call, uint64_t calls);
void io_leave(struct tprof_thread *thread, const struct io_call *call);

/* A transfer lasts until its call is left. */
void io_record_transfer(struct tprof_thread *thread, uint32_t handle, enum io_mode mode,
                        uint64_t asked, uint64_t moved);
void io_record_seek(struct tprof_thread *thread, uint32_t handle, int64_t offset, int whence,
                    int64_t result);

/* The byte count of a call that returns a negative number when it fails. */
static inline uint64_t io_bytes(int64_t result)
{
    return result < 0 ? IO_FAILED : (uint64_t)result;
}

#endif
