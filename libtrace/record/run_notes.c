#include "libtrace/record/run_notes.h"

#include "common/base/sys.h"
#include "common/format/layout.h"
#include "libtrace/record/messages.h"
#include "libtrace/record/own_stack.h"
#include "libtrace/record/recorder.h"
#include "libtrace/record/result_paths.h"

#include <string.h>
#include <uthash.h>

/* The file is named after a hash of its text, so that all processes agree on it. */
static void write_note(void *argument)
{
    static char text[SPOOL_MAX_NOTE], name[16];
    const struct run_note *note = argument;
    size_t length =
        strlen(PRINT_INTO(text, "%s %s%s%s", note->property, note->start, note->name, note->end));
    unsigned hash;

    HASH_FNV(text, length, hash);

    const char *path = result_entry_path(SPOOL_NOTES, PRINT_INTO(name, "%x", hash));

    if (recorder.result[0] == '\0' || sys_exists(path))
        return;
    sys_mkdir(result_path(SPOOL_NOTES));

    int fd = sys_open(path, O_WRONLY | O_CREAT | O_EXCL);

    sys_write_at(fd, text, length, 0);
    SYS(close, fd);
    if (fd >= 0 && note->is_warning)
        message("%s", text + strlen(note->property) + 1);
}

void run_note(struct run_note note)
{
    call_locked(write_note, &note);
}
