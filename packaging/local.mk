# The module file is written while installing, because `make install` may be given other folders.
modulefiledir = $(datadir)/modulefiles
MODULE_FILE = $(DESTDIR)$(modulefiledir)/$(PACKAGE)/$(VERSION)

INSTALL_HOOKS += install-module-file
UNINSTALL_HOOKS += uninstall-module-file
.PHONY: install-module-file uninstall-module-file
install-module-file:
	$(MKDIR_P) '$(DESTDIR)$(modulefiledir)/$(PACKAGE)'
	{ echo '#%Module1.0' && printf 'set %s {%s}\n' version '$(VERSION)' bindir '$(bindir)' \
		module_to_bin "$$(realpath -ms --relative-to='$(modulefiledir)/$(PACKAGE)' '$(bindir)')" \
		bin_to_man "$$(realpath -ms --relative-to='$(bindir)' '$(mandir)')" && \
		cat $(srcdir)/packaging/modulefile.tcl; } >'$(MODULE_FILE)'
	chmod 644 '$(MODULE_FILE)'
uninstall-module-file:
	rm -f '$(MODULE_FILE)'

EXTRA_DIST += packaging/modulefile.tcl packaging/spack/spack_repo/tprof/repo.yaml \
	packaging/spack/spack_repo/tprof/packages/tprof/package.py \
	debian/changelog debian/control debian/copyright debian/rules debian/source/format
