# The rules for each MPI's adapter, mpi/libtrace-for-SONAME, which is built in mpi/for-SONAME/.

# The MPI's own compiler wrapper. It is told to call $(CC), unless $(CC) is an MPI wrapper itself.
mpi_compiler = $(if $(findstring mpi,$(notdir $(CC))),,OMPI_CC='$(CC)' MPICH_CC='$(CC)') \
	$(patsubst $1=%,%,$(filter $1=%,$(MPI_LIBRARIES)))
mpi_sources = $(filter %.c,$(MPI_ADAPTER_FILES) $(OWN_CODE_FILES)) wrappers.c
mpi_objects = $(patsubst %.c,mpi/for-$1/%.o,$(notdir $(mpi_sources)))
mpi_compile = $(AM_V_CC)$(call mpi_compiler,$1) $(AM_CPPFLAGS) $(MPI_CPPFLAGS) -Impi/for-$1 \
	$(CPPFLAGS) $(AM_CFLAGS) -Wno-deprecated-declarations $(CFLAGS) \
	-fPIC -fno-plt -fexceptions -MMD -MP -c

define mpi_adapter
mpi/for-$1/declarations: mpi/generate/declarations.awk
	@$$(MKDIR_P) $$(@D)
	$$(AM_V_GEN)echo '#include <mpi.h>' | \
		$$(call mpi_compiler,$1) $$(MPI_CPPFLAGS) -E -P -x c - >$$(@D)/mpi.i
	@$$(AWK) -f $$< $$(@D)/mpi.i >$$@

mpi/for-$1/functions.inc: mpi/generate/names.awk mpi/for-$1/declarations
	$$(AM_V_GEN)$$(AWK) -f $$^ >$$@

mpi/for-$1/wrappers.c: mpi/generate/wrappers.awk $(MPI_TABLES) mpi/for-$1/declarations
	$$(AM_V_GEN)$$(AWK) -f $$^ >$$@

mpi/for-$1/wrappers.o: mpi/for-$1/wrappers.c mpi/for-$1/functions.inc
	$$(call mpi_compile,$1) $$< -o $$@

mpi/for-$1/%.o: mpi/%.c mpi/for-$1/functions.inc
	$$(call mpi_compile,$1) $$< -o $$@

mpi/for-$1/%.o: libtrace/unwind/%.c mpi/for-$1/functions.inc
	$$(call mpi_compile,$1) $$< -o $$@

mpi/for-$1/%.o: common/base/%.c mpi/for-$1/functions.inc
	$$(call mpi_compile,$1) $$< -o $$@

# The adapter depends on its MPI even if it names none of its symbols, to keep that library loaded.
# It is linked without UNWIND_LDFLAGS, because the program's exceptions pass through its wrappers,
# whose cleanups must be run by the same unwinder that threw them.
mpi/libtrace-for-$1: $(call mpi_objects,$1) | mpi/libtrace-mpi.la
	$$(AM_V_CCLD)$$(call mpi_compiler,$1) $$(AM_CFLAGS) $$(CFLAGS) $$(LDFLAGS) -shared -o $$@ \
		$$(filter-out -avoid-version,$$(RECORDER_LDFLAGS)) $$^ \
		-Wl,mpi/.libs/libtrace-mpi.so $$(ADAPTER_LIBS) -Wl,--no-as-needed

-include $(wildcard mpi/for-$1/*.d)
endef

$(foreach soname,$(MPI_SONAMES),$(eval $(call mpi_adapter,$(soname))))

lint-flags: $(MPI_SONAMES:%=mpi/for-%/functions.inc)
