/* Writing out an assembly. */
#ifndef TPROF_CONVERT_PUBLISH_H
#define TPROF_CONVERT_PUBLISH_H
#include "tools/convert/assembly.h"

/* Writes traces.otf2 into `folder`, and samples.otf2 if there are samples. The processes' event
 * files are linked into them. */
bool publish(struct assembly *assembly, const char *folder);

#endif
