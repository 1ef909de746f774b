# The release tarball: the files that git tracks, and configure.
RELEASE := tally-$(VERSION)

.PHONY: dist distcheck
dist:
	@git -C $(srcdir) ls-files --error-unmatch configure.ac >/dev/null || { echo 'make dist needs a git checkout'; exit 1; }
	{ git -C $(srcdir) ls-files -z && printf 'configure\0'; } | tar -C $(srcdir) --null -T - --owner=0 --group=0 \
		--mode=go=rX --transform='s,^,$(RELEASE)/,S' -I 'gzip -n' -cf $(RELEASE).tar.gz

distcheck: dist
	+$(srcdir)/tools/distcheck $(RELEASE).tar.gz
