/* The analysis of file I/O. Its result is a `struct io_result`. */
#ifndef TPROF_IO_ANALYSIS_H
#define TPROF_IO_ANALYSIS_H
#include "tools/tprof/io/result.h"
#include "tools/tprof/trace/analysis.h"

extern const struct analysis io_analysis;

#endif
