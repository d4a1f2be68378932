# The transport for each MPI that configure found. Only make reads this file.
$(SHARE_TRANSPORTS): tools/tprof/share-over-%: tools/tprof/share/transport.c \
		tools/tprof/share/transport.h
	@$(MKDIR_P) tools/tprof
	$(AM_V_GEN)$(patsubst $*=%,%,$(filter $*=%,$(MPI_LIBRARIES))) -I$(srcdir) -Wall -Wextra \
		$(WERROR) $(CFLAGS) -fPIC -shared $(LDFLAGS) -o $@ $<
