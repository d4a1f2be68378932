/* This plugin is built twice, with different function names of the same length, so that the second
 * build is loaded at the first one's address. */
#include "common.h"

#ifndef NAME
#define NAME plugin
#endif

LEAF(NAME)
