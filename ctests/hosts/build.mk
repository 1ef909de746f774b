# The library as a guest: under tracers, beside other runtimes' signals, in plug-ins, and in Go and Python programs.
HOST_PROGRAMS := $(addprefix obj/ctests/hosts/,signals locks)
TESTS += obj/ctests/hosts/signals
HOST_TESTS += obj/ctests/hosts/locks $(srcdir)/ctests/hosts/plugins.sh
SLOW_TESTS += $(srcdir)/ctests/hosts/runtimes.sh

obj/ctests/hosts/locks: EXTRA_LIBS += -rdynamic
$(HOST_PROGRAMS): %: %.o $(TEST_SUPPORT) $(LIBPAPI)
	$(LINK) $(filter %.o,$^) $(TEST_LIBS) $(EXTRA_LIBS) -o $@

obj/ctests/unit/site_files: EXTRA_LIBS += -Wl,--wrap=glob -Wl,--wrap=glob64 -Wl,--wrap=access
