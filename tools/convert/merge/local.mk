CONVERT_SOURCES += tools/convert/merge/clocks.c tools/convert/merge/clocks.h \
	tools/convert/merge/code_names.c tools/convert/merge/code_names.h \
	tools/convert/merge/core_definitions.c tools/convert/merge/core_definitions.h \
	tools/convert/merge/cost.c tools/convert/merge/cost.h \
	tools/convert/merge/definitions.c tools/convert/merge/definitions.h \
	tools/convert/merge/filter_patterns.c tools/convert/merge/filter_patterns.h \
	tools/convert/merge/locations.c tools/convert/merge/locations.h tools/convert/merge/merge.c \
	tools/convert/merge/merge.h tools/convert/merge/merged_run.c tools/convert/merge/merged_run.h \
	tools/convert/merge/properties.c tools/convert/merge/properties.h \
	tools/convert/merge/rewrite_events.c tools/convert/merge/rewrite_events.h \
	tools/convert/merge/setup.c tools/convert/merge/setup.h \
	tools/convert/merge/totals_index.c tools/convert/merge/totals_index.h \
	tools/convert/merge/write_archive.c tools/convert/merge/write_archive.h \
	tools/convert/merge/write_definitions.c tools/convert/merge/write_definitions.h
