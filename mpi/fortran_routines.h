/* Lists the routines that some Fortran binding carries out without MPI's C interface. The stub
 * forwards each of them to a wrapper in fortran.c. None has more than five arguments, and the
 * number here says how many of the leading ones are callbacks. */
ROUTINE(Attr_get, 0)
ROUTINE(Attr_put, 0)
ROUTINE(Keyval_create, 2)
ROUTINE(Comm_get_attr, 0)
ROUTINE(Comm_set_attr, 0)
ROUTINE(Comm_create_keyval, 2)
ROUTINE(Type_get_attr, 0)
ROUTINE(Type_set_attr, 0)
ROUTINE(Type_create_keyval, 2)
ROUTINE(Win_get_attr, 0)
ROUTINE(Win_set_attr, 0)
ROUTINE(Win_create_keyval, 2)
ROUTINE(Comm_create_errhandler, 1)
ROUTINE(File_create_errhandler, 1)
ROUTINE(Win_create_errhandler, 1)
ROUTINE(Type_match_size, 0)
