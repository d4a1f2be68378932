/* tracerun's help and man page, both from the settings table. */
#ifndef TPROF_TRACERUN_HELP_H
#define TPROF_TRACERUN_HELP_H

void print_help(void);
void print_man_page(void);

#endif
