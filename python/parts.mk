# What setup.py needs of the project's build. It names this file after the Makefile.

# The old kind of run path goes before LD_LIBRARY_PATH, where a module may have put a PAPI.
LDFLAGS += -Wl,--disable-new-dtags,-rpath,'$$ORIGIN/../lib'

PFM_FOLDER := $(patsubst -L%,%,$(filter -L%,$(PFM_LDFLAGS)))

# The files that a wheel carries, laid out as an install. A wheel holds no links, so libpapi.so is a linker script.
bundle: lib/$(SONAME) bin/papi_report
	mkdir -p $@/bin $@/include $@/lib
	cp bin/papi_report $@/bin
	cp $(srcdir)/src/include/papi* $@/include
	cp $(srcdir)/LICENSE $@
	LD_LIBRARY_PATH=$(PFM_FOLDER:%=%:)$$LD_LIBRARY_PATH ldd bin/papi_report | \
		awk '$$1 ~ /^lib(papi|pfm|jansson)\./ { print $$3 }' | xargs cp -Lt $@/lib
	echo 'INPUT($(SONAME))' >$@/lib/libpapi.so
