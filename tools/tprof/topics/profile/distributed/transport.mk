# The transport for each MPI that configure found. Only make reads this file.
$(TRANSPORTS): tools/tprof/share-over-%: tools/tprof/topics/profile/distributed/transport.c \
		tools/tprof/topics/profile/distributed/transport.h
	@$(MKDIR_P) tools/tprof
	$(AM_V_GEN)$(call mpi_wrapper,$*) -I$(srcdir) -Wall -Wextra \
		$(WERROR) $(CFLAGS) -fPIC -shared -Wl,-z,defs $(LDFLAGS) -o $@ $<
