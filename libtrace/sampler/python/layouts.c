#include "libtrace/sampler/python/layouts.h"

static const struct python_layout LAYOUTS[] = {
    {.minor = 9,
     .linkage = ONE_FRAME_A_CALL,
     .line_at = line_in_3_6_table,
     .thread = {.id = 176, .frame = 24},
     .frame = {.previous = 24, .code = 32, .instruction = 104, .instruction_unit = 1},
     .code = {.size = 176, .name = 112, .file = 104, .first_line = 40, .line_table = 120},
     .str = {48, 72}},
    {.minor = 10,
     .linkage = ONE_FRAME_A_CALL,
     .line_at = line_in_3_10_table,
     .thread = {.id = 176, .frame = 24},
     .frame = {.previous = 24, .code = 32, .instruction = 96, .instruction_unit = 2},
     .code = {.size = 176, .name = 112, .file = 104, .first_line = 40, .line_table = 120},
     .str = {48, 72}},
    {.minor = 11,
     .linkage = BY_CFRAMES,
     .line_at = line_in_3_11_table,
     .thread = {.id = 152, .cframe = 56, .frame = 8, .previous_cframe = 16},
     .frame = {.previous = 48, .code = 32, .instruction = 56, .owner = 69},
     .code = {.size = 184,
              .name = 128,
              .file = 112,
              .first_line = 72,
              .line_table = 136,
              .first_traceable = 168},
     .str = {48, 72}},
    {.minor = 12,
     .linkage = BY_SHIMS,
     .line_at = line_in_3_11_table,
     .thread = {.id = 136, .cframe = 56, .frame = 0, .previous_cframe = 8},
     .frame = {.previous = 8, .code = 0, .instruction = 56, .owner = 70},
     .code = {.size = 192,
              .name = 128,
              .file = 112,
              .first_line = 68,
              .line_table = 136,
              .first_traceable = 176},
     .str = {40, 56}},
    {.minor = 13,
     .linkage = BY_SHIMS,
     .line_at = line_in_3_11_table,
     .thread = {.id = 152, .frame = 72},
     .frame = {.previous = 8, .code = 0, .instruction = 56, .owner = 70},
     .code = {.size = 200,
              .name = 128,
              .file = 112,
              .first_line = 68,
              .line_table = 136,
              .first_traceable = 184},
     .str = {40, 56}},
};

const struct python_layout *python_layout_of(unsigned minor)
{
    for (size_t i = 0; i < sizeof LAYOUTS / sizeof *LAYOUTS; i++)
        if (LAYOUTS[i].minor == minor)
            return &LAYOUTS[i];
    return NULL;
}
