/* Opens the file of a module, or a copy of it, together with its separate debug file. */
#ifndef TPROF_SYMBOLS_MODULE_FILE_H
#define TPROF_SYMBOLS_MODULE_FILE_H
#include <elfutils/libdwfl.h>
#include <stdbool.h>

struct module_identity {
    const char *path; /* where the run found it */
    const void *build_id;
    size_t build_id_size;
};

/* All zeros is a file that is not open. */
struct module_file {
    Dwfl *session;
    Dwfl_Module *module;
    char *path;      /* of the file that is open */
    bool is_rebuilt; /* a file was refused because it has another build id */
};

/* `copies` is as for symbols_use_copies, or NULL. Returns false if there is no such file, and
 * leaves a passing error (files.h) in errno if that may be the cause. */
bool module_file_open(struct module_file *file, const struct module_identity *identity,
                      const char *copies);
void module_file_close(struct module_file *file);

/* Returns the debug information, or NULL. `*is_unreadable` tells whether there is some that
 * elfutils cannot read, such as sections that were compressed in a way that it does not know. */
Dwarf *module_file_dwarf(const struct module_file *file, Dwarf_Addr *bias, bool *is_unreadable);

/* Returns the section of that name and its header, or NULL. */
Elf_Scn *find_section(Elf *elf, const char *wanted, GElf_Shdr *header);

#endif
