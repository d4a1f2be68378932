/* Turns a linker's symbol into the name that the programmer wrote. */
#ifndef TPROF_SYMBOLS_DEMANGLE_H
#define TPROF_SYMBOLS_DEMANGLE_H

/* Returns the name, to be freed: demangled, and without the suffix of a compiler's clone or of a
 * symbol version. Other dots stay, as in Go's "main.solve". */
char *symbols_readable(const char *mangled);

/* Returns the symbol without those suffixes, to be freed. It is not demangled. */
char *symbols_without_suffix(const char *mangled);

#endif
