/* Where the rest of the installation lies, seen from a program in its bin folder. An installation
 * therefore still works after it is moved. */
#ifndef TPROF_BASE_INSTALL_H
#define TPROF_BASE_INSTALL_H

/* Each returns an absolute path to free, whether or not the file exists. An empty `name` gives
 * the folder itself. */
char *install_program_path(const char *name);
char *install_private_path(const char *name);
char *install_include_path(const char *name);

#endif
