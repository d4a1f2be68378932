# For an adapter that walks stacks. A private copy of the compiler's unwinder shares no lock with the
# program's, which calls malloc under its own, and loads no libgcc_s ahead of the program's choice.
UNWIND_FILES = libtrace/unwind/unwind.c libtrace/unwind/unwind.h
UNWIND_CFLAGS = -fasynchronous-unwind-tables
UNWIND_LDFLAGS = -Wc,-static-libgcc
