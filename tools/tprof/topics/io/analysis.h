/* The analysis of file I/O. Its result is a `struct io_result`. */
#ifndef TPROF_TOPICS_IO_ANALYSIS_H
#define TPROF_TOPICS_IO_ANALYSIS_H
#include "tools/tprof/reader/analysis.h"
#include "tools/tprof/topics/io/result.h"

extern const struct analysis io_analysis;

#endif
