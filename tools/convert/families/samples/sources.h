/* Notes the source files of sampled lines, so that a report never shows a line's time beside the
 * text of another: see PROPERTY_SOURCE. A file that cannot be read now is left out. */
#ifndef TPROF_CONVERT_FAMILIES_SAMPLES_SOURCES_H
#define TPROF_CONVERT_FAMILIES_SAMPLES_SOURCES_H
#include "tools/convert/merge/merged_run.h"

struct source_file {
    bool is_read;
    bool is_edited; /* since it was compiled, or since the run began */
    uint32_t checksum;
    uint64_t modified_ns;
    OTF2_StringRef property; /* set by sources_define */
};

/* All zeros is empty. */
struct sources {
    struct intern paths;
    ARRAY(struct source_file) files; /* for each of `paths` */
    struct intern compared;          /* the key is a file, a module and a unit */
    size_t bytes_read;
    OTF2_StringRef property_name;
};

/* Notes the file of a line at `address` in `module`. */
void sources_add_compiled(struct sources *sources, struct symbols *symbols, uint32_t module,
                          uint64_t address, const char *path);

/* Notes a file that an interpreter in `process` has read. */
void sources_add_script(struct sources *sources, const struct process *process, const char *path);

/* Call these after the last file, in this order. */
void sources_define(struct sources *sources, struct definitions *definitions);
void sources_write(const struct sources *sources, OTF2_GlobalDefWriter *writer);

void sources_free(struct sources *sources);

#endif
