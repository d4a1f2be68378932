# The rules for each ABI's adapter, mpi/libtrace-for-ABI.so, which is built in mpi/for-ABI/.

# The compiler wrapper of the library with a soname. It is told to call $(CC), unless $(CC) is an MPI
# wrapper itself.
mpi_wrapper = $(if $(findstring mpi,$(notdir $(CC))),,OMPI_CC='$(CC)' MPICH_CC='$(CC)' \
	I_MPI_CC='$(CC)') $(patsubst $1=%,%,$(filter $1=%,$(MPI_LIBRARIES)))
mpi_compiler = $(call mpi_wrapper,$(patsubst $1=%,%,$(filter $1=%,$(MPI_ABIS))))
mpi_sources = $(filter %.c,$(MPI_ADAPTER_FILES) $(OWN_CODE_FILES)) wrappers.c
mpi_objects = $(patsubst %.c,mpi/for-$1/%.o,$(notdir $(mpi_sources)))
mpi_compile = $(AM_V_CC)$(call mpi_compiler,$1) $(AM_CPPFLAGS) $(MPI_CPPFLAGS) -Impi/for-$1 \
	$(CPPFLAGS) $(AM_CFLAGS) -Wno-deprecated-declarations $(CFLAGS) \
	-fPIC -fno-plt -fexceptions -MMD -MP -c

define mpi_adapter
mpi/for-$1/declarations: mpi/generate/declarations.awk mpi/generate/newer.awk mpi/newer.table
	@$$(MKDIR_P) $$(@D)
	$$(AM_V_GEN)echo '#include <mpi.h>' | \
		$$(call mpi_compiler,$1) $$(MPI_CPPFLAGS) -E -P -x c - >$$(@D)/mpi.i
	@$$(AWK) -f $$< $$(@D)/mpi.i >$$(@D)/declared
	@$$(AWK) -f $$(srcdir)/mpi/generate/newer.awk $$(@D)/declared $$(srcdir)/mpi/newer.table >$$@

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

# The adapter is not linked with MPI, so that it loads beside any library with its ABI. With -z defs,
# a symbol that would be missing then is an error now.
# It is linked without UNWIND_LDFLAGS, because the program's exceptions pass through its wrappers,
# whose cleanups must be run by the same unwinder that threw them.
mpi/libtrace-for-$1.so: $(call mpi_objects,$1) | mpi/libtrace-mpi.la
	$$(AM_V_CCLD)$$(CC) $$(AM_CFLAGS) $$(CFLAGS) $$(LDFLAGS) -shared -Wl,-z,defs -o $$@ \
		$$(filter-out -avoid-version,$$(RECORDER_LDFLAGS)) $$^ \
		-Wl,mpi/.libs/libtrace-mpi.so $$(ADAPTER_LIBS) -Wl,--as-needed

-include $(wildcard mpi/for-$1/*.d)
endef

$(foreach abi,$(MPI_ABI_NAMES),$(eval $(call mpi_adapter,$(abi))))

lint-flags: $(MPI_ABI_NAMES:%=mpi/for-%/functions.inc)
