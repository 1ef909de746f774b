# libpapi.so and libpapi.a.
SONAME := libpapi.so.7.2

# sources(PATTERNS) gives paths relative to the source tree; objects(SOURCES) what they compile to.
sources = $(sort $(patsubst $(srcdir)/%,%,$(wildcard $(addprefix $(srcdir)/,$1))))
objects = $(patsubst %.c,obj/%.o,$1)

COMPILE = $(CC) -std=c11 -D_GNU_SOURCE -Wall -Wextra -fPIC -fvisibility=hidden -MMD -MP \
	$(addprefix -I$(srcdir)/,src/include src .) $(EXTRA_CPPFLAGS) $(CPPFLAGS) $(CFLAGS)

LIBRARY_SOURCES := $(call sources,src/*/*.c libpfm4/*.c $(patsubst %,components/%/*.c,perf_common $(COMPONENTS)))
LIBRARY_OBJECTS := $(call objects,$(LIBRARY_SOURCES)) obj/embedded/papi_events.csv.o

all: lib/libpapi.so lib/libpapi.a

obj/%.o: $(srcdir)/%.c
	@mkdir -p $(@D)
	$(COMPILE) -c $< -o $@

# obj/embedded/PATH.o holds the file as embedded_NAME and embedded_NAME_size.
obj/embedded/%.c: $(srcdir)/% $(srcdir)/tools/embed
	@mkdir -p $(@D)
	$(srcdir)/tools/embed $< >$@

obj/embedded/%.o: obj/embedded/%.c
	$(COMPILE) -c $< -o $@

obj/src/core/registry.o: EXTRA_CPPFLAGS := $(COMPONENTS:%=-DWITH_%)

# nodelete: threads that outlive a dlclose still run our key destructors.
lib/$(SONAME): $(LIBRARY_OBJECTS) $(srcdir)/src/libpapi.map
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-soname,$(SONAME) -Wl,--version-script,$(srcdir)/src/libpapi.map \
		-Wl,-z,nodelete -Wl,-z,now -Wl,-Bsymbolic-functions $(LIBRARY_OBJECTS) $(LIBRARY_LIBS) -o $@

lib/libpapi.so: lib/$(SONAME)
	ln -sf $(SONAME) $@

# One object whose inner names are local, so that none can clash with a program's.
lib/libpapi.a: $(LIBRARY_OBJECTS)
	@mkdir -p $(@D)
	$(CC) -r -nostdlib $^ -o obj/libpapi.o
	$(OBJCOPY) --localize-hidden obj/libpapi.o
	rm -f $@ && $(AR) rcs $@ obj/libpapi.o

.PHONY: install install-library clean
install: install-library
install-library: all
	install -d $(DESTDIR)$(libdir) $(DESTDIR)$(includedir)
	cp -P lib/libpapi.* $(DESTDIR)$(libdir)
	install -m 644 $(srcdir)/src/include/*.h $(DESTDIR)$(includedir)

clean:
	rm -rf obj lib bin

-include $(shell find obj -name '*.d' 2>/dev/null)
