# The page's source goes into the program as it is. Style sheets apply in this order.
WEB_PAGE = $(srcdir)/tools/tprof/web/page
WEB_FILES = \
	$(WEB_PAGE)/style/theme.css $(WEB_PAGE)/style/frame.css $(WEB_PAGE)/style/widgets.css \
	$(WEB_PAGE)/style/views.css $(WEB_PAGE)/address.js $(WEB_PAGE)/data.js $(WEB_PAGE)/dom.js \
	$(WEB_PAGE)/format.js $(WEB_PAGE)/main.js $(WEB_PAGE)/sheet.js $(WEB_PAGE)/theme.js \
	$(WEB_PAGE)/timeline/arrows.js $(WEB_PAGE)/timeline/detail.js \
	$(WEB_PAGE)/timeline/input.js $(WEB_PAGE)/timeline/model.js $(WEB_PAGE)/timeline/paint.js \
	$(WEB_PAGE)/timeline/probe.js $(WEB_PAGE)/timeline/raster.js $(WEB_PAGE)/timeline/scene.js \
	$(WEB_PAGE)/timeline/selection.js $(WEB_PAGE)/views/compare.js \
	$(WEB_PAGE)/views/functions.js $(WEB_PAGE)/views/gpu.js $(WEB_PAGE)/views/hotspots.js \
	$(WEB_PAGE)/views/io.js $(WEB_PAGE)/views/memory.js $(WEB_PAGE)/views/mpi.js \
	$(WEB_PAGE)/views/openmp.js $(WEB_PAGE)/views/overview.js $(WEB_PAGE)/views/results.js \
	$(WEB_PAGE)/views/run.js $(WEB_PAGE)/views/timeline.js $(WEB_PAGE)/views/waits.js \
	$(WEB_PAGE)/widgets/canvas.js $(WEB_PAGE)/widgets/cards.js $(WEB_PAGE)/widgets/charts.js \
	$(WEB_PAGE)/widgets/flame.js $(WEB_PAGE)/widgets/heatmap.js $(WEB_PAGE)/widgets/hosts.js \
	$(WEB_PAGE)/widgets/nodes.js $(WEB_PAGE)/widgets/table.js $(WEB_PAGE)/widgets/tip.js \
	$(WEB_PAGE)/widgets/tree.js

TPROF_BUILT += tools/tprof/web/page_files.c
CLEANFILES += tools/tprof/web/page_files.c
tools/tprof/web/page_files.c: $(srcdir)/tools/tprof/web/embed.sh $(WEB_FILES) Makefile
	$(AM_V_GEN)$(MKDIR_P) tools/tprof/web && \
		$(SHELL) $(srcdir)/tools/tprof/web/embed.sh $(WEB_FILES) >$@.tmp && mv $@.tmp $@

EXTRA_DIST += tools/tprof/web/embed.sh tools/tprof/web/lint tools/tprof/web/page \
	tools/tprof/web/eslint.config.js tools/tprof/web/tsconfig.json package.json package-lock.json
# Or make would try to link this folder from page.c.
tools/tprof/web/page: ;
