# The stack walker, which each adapter that walks stacks compiles into its own library.
WALK_FILES = libtrace/unwind/caller.h libtrace/unwind/walk.c libtrace/unwind/walk.h \
	$(FIND_OBJECT_SOURCES)
# Only a private copy of the compiler's unwinder (see UNWIND_LDFLAGS) calls this.
PRIVATE_UNWINDER_FILES = libtrace/unwind/find_entry.c
UNWIND_FILES = $(WALK_FILES) $(PRIVATE_UNWINDER_FILES) \
	libtrace/unwind/steps.c libtrace/unwind/steps.h \
	libtrace/unwind/unwind.c libtrace/unwind/unwind.h
UNWIND_CFLAGS = -fasynchronous-unwind-tables
# Links a private copy of the compiler's unwinder. That copy shares no lock with the program's,
# which calls malloc while it holds its lock, and no libgcc_s is loaded ahead of the one that the
# program chooses. An adapter that runs cleanups for the program's exceptions must not use this.
UNWIND_LDFLAGS = -Wc,-static-libgcc
