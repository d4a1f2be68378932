# Whoever links it also links common/base/ranks.c.
noinst_LTLIBRARIES += common/settings/libsettings.la
common_settings_libsettings_la_SOURCES = common/settings/settings.c common/settings/settings.h
