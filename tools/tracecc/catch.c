/* Linked into programs that catch exceptions. Clang's code calls no exit hook while it unwinds, so
 * the recorder must be told how much of the stack is left. */

void tprof_caught(const void *stack_pointer) __attribute__((visibility("default")));
void *__real___cxa_begin_catch(void *exception) __attribute__((visibility("default")));

void *__wrap___cxa_begin_catch(void *exception)
{
    tprof_caught(__builtin_dwarf_cfa());
    return __real___cxa_begin_catch(exception);
}
