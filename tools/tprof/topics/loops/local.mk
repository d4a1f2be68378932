# The unit tests are built from these too.
LOOPS_SOURCES = tools/tprof/topics/loops/binary.c tools/tprof/topics/loops/binary.h \
	tools/tprof/topics/loops/compiler.c tools/tprof/topics/loops/compiler.h \
	tools/tprof/topics/loops/hot_loops.c tools/tprof/topics/loops/hot_loops.h \
	tools/tprof/topics/loops/lines.c tools/tprof/topics/loops/lines.h \
	tools/tprof/topics/loops/spots.c tools/tprof/topics/loops/spots.h \
	tools/tprof/topics/loops/versions.c tools/tprof/topics/loops/versions.h \
	tools/tprof/topics/loops/code/aarch64.c tools/tprof/topics/loops/code/aarch64.h \
	tools/tprof/topics/loops/code/decode.c tools/tprof/topics/loops/code/decode.h \
	tools/tprof/topics/loops/code/disassembler.c tools/tprof/topics/loops/code/disassembler.h \
	tools/tprof/topics/loops/code/graph.c tools/tprof/topics/loops/code/graph.h \
	tools/tprof/topics/loops/code/instruction.h tools/tprof/topics/loops/code/nest.c \
	tools/tprof/topics/loops/code/nest.h tools/tprof/topics/loops/code/round.c \
	tools/tprof/topics/loops/code/round.h tools/tprof/topics/loops/code/x86.c \
	tools/tprof/topics/loops/code/x86.h tools/tprof/topics/loops/code/x86_avx512.c \
	tools/tprof/topics/loops/code/x86_encoding.c tools/tprof/topics/loops/code/x86_encoding.h \
	tools/tprof/topics/loops/code/x86_form.c tools/tprof/topics/loops/code/x86_form.h
TPROF_SOURCES += $(LOOPS_SOURCES) tools/tprof/topics/loops/advice.c \
	tools/tprof/topics/loops/advice.h tools/tprof/topics/loops/command.c \
	tools/tprof/topics/loops/topic.c

LOOPS_CFLAGS =
if HAVE_CAPSTONE
LOOPS_CFLAGS += $(CAPSTONE_CFLAGS) -DCAPSTONE_FOLDER='"$(CAPSTONE_FOLDER)"'
endif
TPROF_CFLAGS += $(LOOPS_CFLAGS)
