/* Shortening C++ names, whose template arguments and parameters can fill a screen. */
#ifndef TPROF_SYMBOLS_SHORTEN_H
#define TPROF_SYMBOLS_SHORTEN_H

enum shortening {
    SHORTEN_TEMPLATES, /* void sort<...>(std::vector<...>&) */
    SHORTEN_TO_NAME,   /* void sort */
};

/* Returns a text to free. It is the whole of `name` if the brackets do not pair, as when one of
 * them is an operator, or if nothing else would be left. */
char *shorten_name(const char *name, enum shortening how);

#endif
