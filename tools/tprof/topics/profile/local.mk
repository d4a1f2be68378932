TPROF_SOURCES += tools/tprof/topics/profile/calltree.c tools/tprof/topics/profile/calltree.h \
	tools/tprof/topics/profile/pprof_tables.c tools/tprof/topics/profile/profile.c \
	tools/tprof/topics/profile/profile.h tools/tprof/topics/profile/rank_times.c \
	tools/tprof/topics/profile/rank_times.h tools/tprof/topics/profile/summary.c \
	tools/tprof/topics/profile/topic.c tools/tprof/topics/profile/tree.c \
	tools/tprof/topics/profile/distributed/distributed.c \
	tools/tprof/topics/profile/distributed/distributed.h \
	tools/tprof/topics/profile/distributed/launch.c \
	tools/tprof/topics/profile/distributed/launch.h \
	tools/tprof/topics/profile/distributed/transport.h
include tools/tprof/topics/profile/sampled/local.mk

# Sharing the reading over MPI.
TRANSPORTS = $(MPI_SONAMES:%=tools/tprof/share-over-%)
private_DATA += $(TRANSPORTS)
-include $(srcdir)/tools/tprof/topics/profile/distributed/transport.mk
EXTRA_DIST += tools/tprof/topics/profile/distributed/transport.mk \
	tools/tprof/topics/profile/distributed/transport.c
CLEANFILES += $(TRANSPORTS)
