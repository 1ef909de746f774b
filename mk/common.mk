# What every fragment may use, and the lists that it may add to. Paths are relative to the build folder, where
# objects and test programs go under obj/, commands in bin/ and libraries in lib/.
#
# A fragment is one of the mk/ files that Makefile.in names, or a build.mk in src/*, components/*, examples, python, bench, bench/*,
# ctests or ctests/*. Fragments are read after this file and before the rules that use the lists.
#
# To build:    all: FILE
#              LIBRARY_OBJECTS += obj/PATH.o             (src/*/*.c and the components are already there)
#              obj/PATH.o: EXTRA_CPPFLAGS += FLAGS       (HAVE_JANSSON and HAVE_EXPAT are already macros)
#              obj/embedded/PATH.o                       holds the source file PATH: see tools/embed
# To link:     bin/NAME: OBJECTS $(COMMAND_LIBPAPI)
#                  $(LINK) OBJECTS $(COMMAND_LIBS) MORE-LIBS -o $@
#              obj/PATH: OBJECTS $(LIBPAPI)              (a test or an example)
#                  $(LINK) OBJECTS $(TEST_LIBS) -o $@
# To install:  INSTALL_bindir += FILES                   (or includedir, libdir, pkgdatadir, completiondir)
#              LINKS_completiondir += NAME:TARGET        (a symbolic link in that folder)
#              Both uninstall too. src/include/*.h and man/ are already there.
# To test:     TESTS += PROGRAMS                         for `make test` and `make test-guest`
#              HOST_TESTS += PROGRAMS                    for `make test` only
#              GUEST_TESTS += PROGRAMS                   for `make test-guest` only
#              SLOW_TESTS += PROGRAMS                    for `make test-slow`
#              TEST_HELPERS += FILES                     built for tests and copied to the guest, but not run
#              A script is listed as $(srcdir)/PATH.sh. mk/tests.mk says which tests are found by themselves.

.DELETE_ON_ERROR:
.SECONDARY:
.SUFFIXES:
.PHONY: all
all:

# sources(PATTERNS) gives paths relative to the source tree; objects(SOURCES) what they compile to; programs(PATTERNS)
# what each would link to.
sources = $(sort $(patsubst $(srcdir)/%,%,$(wildcard $(addprefix $(srcdir)/,$1))))
objects = $(patsubst %.c,obj/%.o,$1)
programs = $(patsubst %.c,obj/%,$(call sources,$1))

# WARNINGS is for the command line: `make WARNINGS='-Wconversion -Werror'`.
C_OPTIONS = -std=c11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 $(if $(HAVE_JANSSON),-DHAVE_JANSSON) \
	$(if $(HAVE_EXPAT),-DHAVE_EXPAT) $(if $(HAVE_DW),-DHAVE_DW) \
	$(addprefix -I$(srcdir)/,src/include src .) $(TEST_CPPFLAGS) $(EXTRA_CPPFLAGS) $(CPPFLAGS)
COMPILE = $(CC) $(C_OPTIONS) -Wall -Wextra $(WARNINGS) -fvisibility=hidden -fno-common -MMD -MP \
	$(CFLAGS) -fPIC $(LATE_CFLAGS)
LINK = $(CC) $(CFLAGS) $(LDFLAGS)

obj/%.o: $(srcdir)/%.c Makefile
	@mkdir -p $(@D)
	$(if $(CLANG_TIDY),$(CLANG_TIDY) --quiet $< -- $(C_OPTIONS) -fno-caret-diagnostics)
	$(COMPILE) -c $< -o $@

obj/embedded/%.c: $(srcdir)/% $(srcdir)/tools/embed
	@mkdir -p $(@D)
	$(srcdir)/tools/embed $< >$@

obj/embedded/%.o: obj/embedded/%.c Makefile
	$(COMPILE) -c $< -o $@

-include $(shell find obj -name '*.d' 2>/dev/null)

LIBRARY_SOURCES := $(call sources,src/*/*.c libpfm4/*.c $(patsubst %,components/%/*.c,*_common $(COMPONENTS)))
LIBRARY_OBJECTS := $(call objects,$(LIBRARY_SOURCES)) obj/embedded/papi_events.csv.o
LIBRARY_LIBS := $(strip $(PFM_LDFLAGS) -lpfm -ldl -pthread -lrt)

# A program finds the library from its own place, so that a build folder or an install can be moved.
rpath = $(foreach folder,$1,-Wl,-rpath,'$(folder)')
papi_libs = $1 $(if $(filter %.a,$1),$(LIBRARY_LIBS),$(call rpath,$2) -ldl -pthread -lrt) -lm

LIBPAPI := lib/libpapi.$(if $(SHARED_LIB),so,a)
TEST_LIBS = $(call papi_libs,$(LIBPAPI),$$ORIGIN/../../lib $$ORIGIN/../../../lib $$ORIGIN/../../../../lib)
TEST_SUPPORT := $(call objects,$(call sources,ctests/support/*.c))

COMMAND_LIBPAPI := $(if $(STATIC_TOOLS),lib/libpapi.a,$(LIBPAPI))
# The loader ignores $ORIGIN in a program that has been given a capability, so the whole path follows it.
COMMAND_LIBDIR = $(CURDIR)/lib
COMMAND_RPATH = $(if $(USE_RPATH),$$ORIGIN/../lib $(if $(word 2,$(COMMAND_LIBDIR)),,$(COMMAND_LIBDIR)))
COMMAND_LIBS = $(if $(STATIC_TOOLS),-static) $(call papi_libs,$(COMMAND_LIBPAPI),$(COMMAND_RPATH))
