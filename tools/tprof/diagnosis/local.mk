TPROF_SOURCES += tools/tprof/diagnosis/binding.c tools/tprof/diagnosis/binding.h \
	tools/tprof/diagnosis/contention.c tools/tprof/diagnosis/contention.h \
	tools/tprof/diagnosis/readings.c tools/tprof/diagnosis/readings.h \
	tools/tprof/diagnosis/course.c tools/tprof/diagnosis/course.h \
	tools/tprof/diagnosis/course_chart.c tools/tprof/diagnosis/course_chart.h \
	tools/tprof/diagnosis/course_command.c \
	tools/tprof/diagnosis/efficiency_lines.c tools/tprof/diagnosis/efficiency_lines.h \
	tools/tprof/diagnosis/overview.c tools/tprof/diagnosis/overview.h \
	tools/tprof/diagnosis/processors.c tools/tprof/diagnosis/processors.h \
	tools/tprof/diagnosis/snapshot.c
