/* The course of a run as charts of characters, with a column for each slice. */
#ifndef TPROF_DIAGNOSIS_COURSE_CHART_H
#define TPROF_DIAGNOSIS_COURSE_CHART_H
#include "tools/tprof/diagnosis/course.h"
#include "tools/tprof/output/report.h"

/* The course must have a slice. */
void draw_course(struct report *report, const struct trace *trace, const struct course *course);

#endif
