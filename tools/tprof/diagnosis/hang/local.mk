TPROF_SOURCES += tools/tprof/diagnosis/hang/explanation.c tools/tprof/diagnosis/hang/explanation.h \
	tools/tprof/diagnosis/hang/wait_graph.c tools/tprof/diagnosis/hang/wait_graph.h \
	tools/tprof/diagnosis/hang/hang.c tools/tprof/diagnosis/hang/hang.h \
	tools/tprof/diagnosis/hang/matching.c tools/tprof/diagnosis/hang/matching.h \
	tools/tprof/diagnosis/hang/needs.c tools/tprof/diagnosis/hang/needs.h \
	tools/tprof/diagnosis/hang/own_code.c tools/tprof/diagnosis/hang/own_code.h \
	tools/tprof/diagnosis/hang/parties.c tools/tprof/diagnosis/hang/parties.h \
	tools/tprof/diagnosis/hang/places.c tools/tprof/diagnosis/hang/places.h \
	tools/tprof/diagnosis/hang/standings.c tools/tprof/diagnosis/hang/standings.h \
	tools/tprof/diagnosis/hang/verdict.c tools/tprof/diagnosis/hang/verdict.h \
	tools/tprof/diagnosis/hang/words.c tools/tprof/diagnosis/hang/words.h
