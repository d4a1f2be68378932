#include "tools/convert/attributes.h"

#include "common/format/names.h"
#include "tools/convert/merge/merged_run.h"

void attributes_define_core(struct definitions *definitions)
{
    define_attribute(definitions, ATTRIBUTE_CALLS, "The number of calls that this one stands for",
                     OTF2_TYPE_UINT64);
    define_attribute(definitions, ATTRIBUTE_CALL_SITE, "Where the call was made",
                     OTF2_TYPE_SOURCE_CODE_LOCATION);
}

void attributes_map(struct merged_run *run, struct process *process, OTF2_AttributeRef local,
                    const char *name, const char *description)
{
    /* Once a process has a mapping table for attributes, it must list the core's two as well. */
    process_map(process, OTF2_MAPPING_ATTRIBUTE, CALLS_ATTRIBUTE, CALLS_ATTRIBUTE);
    process_map(process, OTF2_MAPPING_ATTRIBUTE, CALL_SITE_ATTRIBUTE, CALL_SITE_ATTRIBUTE);
    process_map(process, OTF2_MAPPING_ATTRIBUTE, local,
                define_attribute(&run->definitions, name, description, OTF2_TYPE_UINT64));
}
