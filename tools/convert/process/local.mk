CONVERT_SOURCES += tools/convert/process/conversion.c tools/convert/process/conversion.h \
	tools/convert/process/regions.c tools/convert/process/regions.h \
	tools/convert/process/stream_reader.c tools/convert/process/stream_reader.h \
	tools/convert/process/timeline.h
