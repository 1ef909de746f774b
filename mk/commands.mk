# The commands: utils/papi_NAME.c or utils/papi_NAME/*.c becomes bin/papi_NAME.
#
# Each is linked with what it uses of utils/common and of the library's leaf modules (src/os, src/definitions and the
# table). A leaf's failure leaves its sentence in the command's own error_text(), not in PAPIX_last_error().
#
# A utils/*/build.mk may set:
#   papi_NAME_OBJECTS += ...      more objects, such as $(call objects,SOURCES) or obj/embedded/PATH.o
#   papi_NAME_LIBS += ...         more libraries
#   OMITTED_COMMANDS += papi_NAME where a dependency is missing
include $(wildcard $(srcdir)/utils/*/build.mk)

COMMAND_SOURCES := $(call sources,utils/papi_*.c utils/papi_*/*.c)
COMMANDS := $(filter-out $(OMITTED_COMMANDS),$(sort $(filter papi_%,$(basename \
	$(foreach source,$(COMMAND_SOURCES),$(word 2,$(subst /, ,$(source))))))))
COMMAND_PROGRAMS := $(COMMANDS:%=bin/%)
COMMAND_LIBS := $(if $(HAVE_JANSSON),-ljansson) -lm -lpthread

# The file of libpapi that the commands need, and the flags that link it.
COMMAND_LIBRARY ?= lib/libpapi.so
COMMAND_LINK ?= -Llib -Wl,-rpath,$(CURDIR)/lib -lpapi

command_objects = $(call objects,$(filter utils/$1.c utils/$1/%,$(COMMAND_SOURCES))) $($1_OBJECTS)

.PHONY: commands
all: commands
commands: $(COMMAND_PROGRAMS)

obj/utils/common.a: $(call objects,$(call sources,utils/common/*.c))
obj/utils/leaves.a: $(call objects,$(call sources,src/os/*.c src/definitions/*.c)) obj/embedded/papi_events.csv.o
obj/utils/common.a obj/utils/leaves.a:
	@mkdir -p $(@D)
	rm -f $@ && $(AR) rcs $@ $^

$(foreach command,$(COMMANDS),$(eval bin/$(command): $(call command_objects,$(command))))
$(COMMAND_PROGRAMS): bin/%: obj/utils/common.a obj/utils/leaves.a $(COMMAND_LIBRARY)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $(filter %.o,$^) obj/utils/common.a obj/utils/leaves.a $(COMMAND_LINK) \
		$($*_LIBS) $(COMMAND_LIBS) -o $@
