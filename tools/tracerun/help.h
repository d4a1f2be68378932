/* tracerun's help and man page, both from the settings table. */
#ifndef TRACERUN_HELP_H
#define TRACERUN_HELP_H

void print_help(void);
void print_man_page(void);

#endif
