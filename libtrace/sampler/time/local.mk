SAMPLER_SOURCES += libtrace/sampler/sample_record.c libtrace/sampler/sample_record.h \
	libtrace/sampler/sample_timer.c libtrace/sampler/sample_timer.h
