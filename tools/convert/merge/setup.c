#include "tools/convert/merge/setup.h"

#include "common/base/libraries.h"
#include "common/base/sort.h"
#include "common/format/names.h"

#include <stdio.h>
#include <string.h>

/* A longer list goes on in another property, since a definition must fit into one chunk. */
#define MAX_LIST 32768

/* The value of a property that is being put together. */
struct list {
    const char *property, *separator;
    ARRAY(char) text;
};

static void end_list(struct list *list, struct merged_run *run, const struct process *process)
{
    if (list->text.count > 0)
        merged_run_typed_property(run, process, NULL, list->property, OTF2_TYPE_STRING,
                                  define_string(&run->definitions, list->text.items));
    free(list->text.items);
    *list = (struct list){.property = list->property, .separator = list->separator};
}

static void add_to_list(struct list *list, struct merged_run *run, const struct process *process,
                        const char *item)
{
    size_t size = strlen(list->separator) + strlen(item) + 1;

    if (size > MAX_LIST)
        return;
    if (list->text.count + size > MAX_LIST)
        end_list(list, run, process);
    ARRAY_RESERVE(list->text, list->text.count + size);
    list->text.count += (size_t)snprintf(list->text.items + list->text.count, size, "%s%s",
                                         list->text.count > 0 ? list->separator : "", item);
}

/* The libraries that the first process has too are listed apart, and in its order. Ranks that load
 * some of their own then still share that string. */
static void add_libraries(struct run_setup *setup, struct merged_run *run,
                          const struct process *process, const struct intern *paths)
{
    struct list list = {.property = PROPERTY_LIBRARIES, .separator = LIBRARIES_SEPARATOR};
    struct intern *first = &setup->first_libraries;
    uint32_t id;

    if (intern_count(first) == 0)
        for (uint32_t i = 0; i < intern_count(paths); i++)
            intern_text(first, intern_key(paths, i));
    for (uint32_t i = 0; i < intern_count(first); i++)
        if (intern_find(paths, intern_key(first, i), intern_size(first, i), &id))
            add_to_list(&list, run, process, intern_key(first, i));
    end_list(&list, run, process);
    for (uint32_t i = 0; i < intern_count(paths); i++)
        if (!intern_find(first, intern_key(paths, i), intern_size(paths, i), &id))
            add_to_list(&list, run, process, intern_key(paths, i));
    end_list(&list, run, process);
}

void run_setup_add_process(struct run_setup *setup, struct merged_run *run,
                           const struct process *process, const struct records *digest)
{
    struct intern paths = {0};
    struct record record;

    for (size_t cursor = 0; records_next(digest, &cursor, &record);) {
        const struct spool_module *module = RECORD_AS(&record, struct spool_module);

        if (record.kind == SPOOL_LIBRARY && !library_is_tprof(record_text(&record, 0)))
            intern_text(&paths, record_text(&record, 0));
        else if (record.kind == SPOOL_PROGRAM && module != NULL &&
                 module->build_id_size <= sizeof module->build_id)
            *ARRAY_ADD(setup->uses) = (struct program_use){
                process->ref, intern(&setup->programs, record.data, record.size, NULL)};
    }
    add_libraries(setup, run, process, &paths);
    intern_free(&paths);
}

static void add_compilers(struct merged_run *run, const struct process *process,
                          const struct compilers *compilers)
{
    struct list flags = {.property = PROPERTY_COMPILER_FLAGS, .separator = " "};

    for (uint32_t i = 0; i < intern_count(&compilers->names); i++)
        merged_run_property(run, process, PROPERTY_COMPILER, "%s",
                            (const char *)intern_key(&compilers->names, i));
    for (uint32_t i = 0; i < intern_count(&compilers->flags); i++)
        add_to_list(&flags, run, process, intern_key(&compilers->flags, i));
    end_list(&flags, run, process);
}

void run_setup_add_compilers(const struct run_setup *setup, struct merged_run *run)
{
    uint32_t count = intern_count(&setup->programs);
    struct compilers *of_program = xcalloc(count, sizeof *of_program);

    for (uint32_t i = 0; i < count; i++) {
        const struct spool_module *module = intern_key(&setup->programs, i);

        symbols_compilers(run->symbols, (const char *)(module + 1), module->build_id,
                          module->build_id_size, &of_program[i]);
    }
    EACH (use, setup->uses)
        add_compilers(run, &run->processes.items[use->process], &of_program[use->program]);
    for (uint32_t i = 0; i < count; i++)
        compilers_free(&of_program[i]);
    free(of_program);
}

void run_setup_free(struct run_setup *setup)
{
    intern_free(&setup->first_libraries);
    intern_free(&setup->programs);
    free(setup->uses.items);
}
