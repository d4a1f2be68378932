# The page's source goes into the program as it is. Style sheets apply in this order.
WEB_PAGE = $(srcdir)/tools/tprof/web/page
WEB_FILES = \
	$(patsubst %,$(WEB_PAGE)/style/%.css,theme frame cards tables charts views timeline server) \
	$(sort $(wildcard $(WEB_PAGE)/*.js $(WEB_PAGE)/*/*.js))

TPROF_BUILT += tools/tprof/web/page_files.c
CLEANFILES += tools/tprof/web/page_files.c
tools/tprof/web/page_files.c: $(srcdir)/tools/tprof/web/embed.sh $(WEB_FILES) Makefile
	$(AM_V_GEN)$(MKDIR_P) tools/tprof/web && \
		$(SHELL) $(srcdir)/tools/tprof/web/embed.sh $(WEB_FILES) >$@.tmp && mv $@.tmp $@

EXTRA_DIST += tools/tprof/web/embed.sh tools/tprof/web/lint tools/tprof/web/page \
	tools/tprof/web/eslint.config.js tools/tprof/web/tsconfig.json package.json package-lock.json
# Without this empty rule, make would take the folder for a program to link from page.c.
tools/tprof/web/page: ;
