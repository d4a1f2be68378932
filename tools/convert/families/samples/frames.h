/* Turns the code addresses of samples into frames: the function and line at an address, and the
 * functions that were inlined there. Equal frames get the same id in all processes. */
#ifndef TPROF_CONVERT_FAMILIES_SAMPLES_FRAMES_H
#define TPROF_CONVERT_FAMILIES_SAMPLES_FRAMES_H
#include "common/symbols/callee.h"
#include "tools/convert/families/samples/sources.h"
#include "tools/convert/merge/merged_run.h"

struct frame_function {
    OTF2_RegionRef region;
    OTF2_SourceCodeLocationRef line; /* where it is executing, or calls the next one */
};

struct sampled_frame {
    uint64_t address; /* as the module's file has it; 0 if it is in none */
    OTF2_StringRef module, build_id;
    /* The real function comes first, and the inlined ones follow. Only as many as there are can be
     * read: see frames_function_count. */
    struct frame_function functions[MAX_SCOPES];
};

struct frames {
    struct merged_run *run;
    /* Whether the debug information of mere libraries is read too. Without it, their frames have
     * only a function's name. */
    bool has_library_lines;
    struct intern distinct;   /* the key is the used part of a struct sampled_frame */
    struct intern addresses;  /* the key is a module and an address in it */
    ARRAY(uint32_t) frame_at; /* for each of `addresses` */
    struct stripped_functions stripped;
    struct callees callees;
    struct sources sources;
};

void frames_begin(struct frames *frames, struct merged_run *run);

/* Returns the id of the frame at a code address of `process`, and defines its regions and lines. */
uint32_t frames_id(struct frames *frames, const struct process *process, uint64_t code_address);

/* The same for a line of a Python function, which `code` (SAMPLES_PYTHON_CODE) describes. */
uint32_t frames_python_id(struct frames *frames, const struct process *process,
                          const struct record *code, uint32_t line);

#define NO_FRAME UINT32_MAX

/* Returns the frame `id` without the inlined calls that `other` is not in too. That is NO_FRAME if
 * they are of two functions. */
uint32_t frames_common_id(struct frames *frames, uint32_t id, uint32_t other);

const struct sampled_frame *frames_get(const struct frames *frames, uint32_t id);
size_t frames_function_count(const struct frames *frames, uint32_t id);

void frames_free(struct frames *frames);

#endif
