/* Built twice with different names of the same length, so that the second takes the first's place.
 */
#include "common.h"

#ifndef NAME
#define NAME plugin
#endif

LEAF(NAME)
