#include "tools/convert/families/threads/events.h"

const struct family threads_family = {
    .convert_begin = threads_convert_begin,
    .convert_record = threads_convert_record,
    .convert_thread_end = threads_convert_thread_end,
    .convert_end = threads_convert_end,
    .unify_begin = threads_unify_begin,
    .unify_process = threads_unify_process,
    .unify_end = threads_unify_end,
    .release = threads_release,
};
