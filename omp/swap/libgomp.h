/* Finds functions in libgomp, which stays loaded behind libomp after a swap. */
#ifndef TPROF_OMP_LIBGOMP_H
#define TPROF_OMP_LIBGOMP_H

/* Returns libgomp's own definition of a function, or NULL. */
void *from_libgomp(const char *name);

#endif
