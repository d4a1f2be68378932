# Sources of the converter and the recorder that the included files contribute.
ARCHIVE_SOURCES =
RECORDER_SOURCES =

include libtrace/filter/local.mk
include libtrace/archive/mpi/local.mk
include libtrace/archive/threads/local.mk
include libtrace/archive/io/local.mk
include libtrace/sampler/local.mk
include libtrace/archive/samples/local.mk
include libtrace/archive/memory/local.mk
include libtrace/archive/devices/local.mk
