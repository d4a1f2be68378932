# The part that allocates nothing, which the recorder uses too.
RULES_SOURCES = common/filter/match.c common/filter/parse.c common/filter/rules.h
# Whoever links it also links common/base/libbase.la.
FILTER_SOURCES = $(RULES_SOURCES) common/filter/load.c common/filter/load.h
noinst_LTLIBRARIES += common/filter/libfilter.la
common_filter_libfilter_la_SOURCES = $(FILTER_SOURCES)
