CONVERT_SOURCES += tools/convert/process/conversion.c tools/convert/process/conversion.h \
	tools/convert/process/core_records.c tools/convert/process/core_records.h \
	tools/convert/process/event_file.c tools/convert/process/event_file.h \
	tools/convert/process/events.c tools/convert/process/events.h \
	tools/convert/process/pieces.c tools/convert/process/pieces.h \
	tools/convert/process/stretches.c tools/convert/process/stretches.h \
	tools/convert/process/summing.c tools/convert/process/summing.h \
	tools/convert/process/tail.c tools/convert/process/tail.h \
	tools/convert/process/totals_file.c tools/convert/process/totals_file.h \
	tools/convert/process/pulse.c tools/convert/process/pulse.h \
	tools/convert/process/regions.c tools/convert/process/regions.h \
	tools/convert/process/spool_files.c tools/convert/process/spool_files.h \
	tools/convert/process/spool_header.c tools/convert/process/spool_header.h \
	tools/convert/process/stream_reader.c tools/convert/process/stream_reader.h \
	tools/convert/process/timeline.c tools/convert/process/timeline.h
