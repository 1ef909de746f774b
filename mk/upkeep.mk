# Cleaning, and remaking the Makefile.
.PHONY: clean distclean
clean:
	rm -rf obj lib bin $(VARIANTS)

distclean: clean
	rm -f Makefile config.log config.status

Makefile: $(srcdir)/Makefile.in config.status
	./config.status -q

# A new component is a new folder.
config.status: $(srcdir)/configure $(srcdir)/components
	./config.status -q --recheck

# A tarball must build without autoconf, whatever its time stamps.
ifneq ($(wildcard $(srcdir)/.git),)
$(srcdir)/configure: $(srcdir)/configure.ac
	cd $(srcdir) && autoconf -f
endif
