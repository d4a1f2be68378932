# Whoever links it also links common/base/libbase.la.
FILTER_SOURCES = common/filter/match.c common/filter/parse.c common/filter/rule_list.h \
	common/filter/rules.h
noinst_LTLIBRARIES += common/filter/libfilter.la
common_filter_libfilter_la_SOURCES = $(FILTER_SOURCES)
