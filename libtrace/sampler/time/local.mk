SAMPLER_SOURCES += libtrace/sampler/sample_record.c libtrace/sampler/sample_record.h \
	libtrace/sampler/sample_timer.c libtrace/sampler/sample_timer.h \
	libtrace/sampler/time/account.c libtrace/sampler/time/account.h \
	libtrace/sampler/time/clocks.c libtrace/sampler/time/clocks.h \
	libtrace/sampler/time/gaps.c libtrace/sampler/time/gaps.h \
	libtrace/sampler/time/ledger.c libtrace/sampler/time/ledger.h \
	libtrace/sampler/time/pace.c libtrace/sampler/time/pace.h libtrace/sampler/time/waits.c \
	libtrace/sampler/time/writer.c libtrace/sampler/time/writer.h
