/* Setting a variable for the programs that this one starts. */
#ifndef TPROF_RECORD_ENVIRONMENT_H
#define TPROF_RECORD_ENVIRONMENT_H

/* This stands in for setenv, which calls malloc, and which a shell may replace with its own. Call
 * it only while the program starts. */
void environment_set(const char *name, const char *value);

#endif
