/* The archive's global definitions. Each define_ function returns a reference, which is the same
 * for equal arguments. */
#ifndef TPROF_CONVERT_MERGE_DEFINITIONS_H
#define TPROF_CONVERT_MERGE_DEFINITIONS_H
#include "common/base/intern.h"

#include <otf2/otf2.h>

/* All zeros is empty. */
struct definitions {
    struct intern strings, attributes, regions, source_locations, groups, comms, members, metrics;
};

OTF2_StringRef define_string(struct definitions *definitions, const char *text);

OTF2_AttributeRef define_attribute(struct definitions *definitions, const char *name,
                                   const char *description, OTF2_Type type);

struct region_definition {
    const char *name, *symbol, *file; /* `file` may be NULL */
    uint32_t line;
    OTF2_Paradigm paradigm;
    OTF2_RegionRole role;
};
OTF2_RegionRef define_region(struct definitions *definitions,
                             const struct region_definition *region);
/* Whether two regions differ at most in their symbols, as a function and its cold part do. */
bool regions_are_alike(const struct definitions *definitions, OTF2_RegionRef a, OTF2_RegionRef b);

OTF2_SourceCodeLocationRef define_source_location(struct definitions *definitions, const char *file,
                                                  uint32_t line);
/* Returns "file:line" without the file's folder, or what is known of it, to be freed. */
char *source_location_text(const struct definitions *definitions, OTF2_SourceCodeLocationRef ref);

/* A paradigm's COMM_LOCATIONS group must be defined before its other groups. The merge does that
 * for MPI before it calls the families. */
OTF2_GroupRef define_group(struct definitions *definitions, OTF2_GroupType type,
                           OTF2_Paradigm paradigm, OTF2_GroupFlag flags, const uint64_t *members,
                           uint32_t count);

struct comm_definition {
    uint64_t identity; /* keeps apart communicators that are otherwise alike */
    OTF2_StringRef name;
    OTF2_GroupRef group;
    OTF2_GroupRef other_group; /* of an inter-communicator, or OTF2_UNDEFINED_GROUP */
    OTF2_CommRef parent;       /* or OTF2_UNDEFINED_COMM */
};
OTF2_CommRef define_comm(struct definitions *definitions, const struct comm_definition *comm);

/* A metric of unsigned integers. */
struct metric_member {
    const char *name, *unit;
    OTF2_MetricMode mode;
};
OTF2_MetricRef define_metric(struct definitions *definitions, OTF2_MetricOccurrence occurrence,
                             const struct metric_member *members, uint8_t count);

/* These are called in this order. The locations are written between the second and the third. */
void definitions_write_strings(const struct definitions *definitions, OTF2_GlobalDefWriter *writer);
void definitions_write_attributes(const struct definitions *definitions,
                                  OTF2_GlobalDefWriter *writer);
/* Groups and communicators need an archive that has all locations. */
void definitions_write_tables(const struct definitions *definitions, bool has_groups,
                              OTF2_GlobalDefWriter *writer);

void definitions_free(struct definitions *definitions);

#endif
