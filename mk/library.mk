# libpapi.so and libpapi.a. To add to them, see mk/common.mk.
INTERFACE_VERSION := 7.2.0.0
SONAME := libpapi.so.7.2
SONAME_LINKS := libpapi.so libpapi.so.7.0 libpapi.so.7.1 libpapi.so.7.3 libpapi.so.$(INTERFACE_VERSION)

SHARED_FILES := $(addprefix lib/,$(SONAME) $(SONAME_LINKS))
all: $(if $(SHARED_LIB),$(SHARED_FILES)) $(if $(STATIC_LIB),lib/libpapi.a)
INSTALL_libdir += $(if $(SHARED_LIB),lib/$(SONAME)) $(if $(STATIC_LIB),lib/libpapi.a)
LINKS_libdir += $(if $(SHARED_LIB),$(SONAME_LINKS:%=%:$(SONAME)))
INSTALL_includedir += $(wildcard $(srcdir)/src/include/*.h $(srcdir)/src/include/*.hpp)

# Programs rely on the numbers of the first three.
FIRST_COMPONENTS := perf_event perf_event_uncore vmware
COMPONENT_ORDER := $(filter $(COMPONENTS),$(FIRST_COMPONENTS)) $(filter-out $(FIRST_COMPONENTS),$(COMPONENTS))
obj/src/core/registry.o: EXTRA_CPPFLAGS += '-DEACH_COMPONENT(X)=$(patsubst %,X(%),$(COMPONENT_ORDER))'

obj/src/core/catalog.o: EXTRA_CPPFLAGS += '-DSITE_EVENTS_FOLDER="$(sysconfdir)/tally/events.d"'

# nodelete: threads that outlive a dlclose still run our key destructors.
lib/$(SONAME): $(LIBRARY_OBJECTS) $(srcdir)/src/libpapi.map
	@mkdir -p $(@D)
	$(LINK) -shared -Wl,-soname,$(SONAME) -Wl,--version-script,$(srcdir)/src/libpapi.map \
		-Wl,-z,nodelete -Wl,-z,now -Wl,-Bsymbolic-functions $(LIBRARY_OBJECTS) $(LIBRARY_LIBS) -o $@

$(addprefix lib/,$(SONAME_LINKS)): lib/$(SONAME)
	ln -sf $(SONAME) $@

# objcopy cannot hide a name in the compiler's intermediate code.
$(LIBRARY_OBJECTS) obj/libpfm4/archive/streams.o: LATE_CFLAGS := $(if $(findstring -flto,$(CC) $(CFLAGS)),-fno-lto)

# One object whose inner names are local, so that none can clash with a program's. Names that start with __ are the
# compiler's, which the linker must still be able to merge. The Fortran calls are weak, for programs that bring
# their own.
obj/libpapi.o: $(LIBRARY_OBJECTS) $(if $(PFM_ARCHIVE),obj/libpfm4/archive/streams.o obj/libpfm4/archive/libpfm.a)
	$(CC) $(filter -m% --target=% --sysroot=%,$(CFLAGS)) -r -nostdlib -Wl,-d $^ -o $@
	$(OBJCOPY) --wildcard $(patsubst %,--keep-global-symbol='%',PAPI_* PAPI[FX]_* papif_* __*) \
		--weaken-symbol='PAPIF_*' --weaken-symbol='papif_*' $@

obj/libpfm4/archive/libpfm.a: $(PFM_ARCHIVE)
	@mkdir -p $(@D)
	$(OBJCOPY) --redefine-sym stdout=pfm_stdout --redefine-sym stderr=pfm_stderr $< $@

lib/libpapi.a: obj/libpapi.o
	@mkdir -p $(@D)
	rm -f $@
	$(AR) rcs $@ $^
