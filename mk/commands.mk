# The commands: utils/papi_NAME.c or utils/papi_NAME/*.c becomes bin/papi_NAME.
#
# Each is linked with what it uses of utils/common and of the library's leaf modules (src/os, src/values, src/definitions,
# src/measure and the table). A leaf's failure leaves its sentence in the command's own error_text(), not in PAPIX_last_error().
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

# Linked anew for each install, with the run path of the place that they go to.
INSTALLED_COMMANDS := $(COMMANDS:%=obj/installed/%)
INSTALL_bindir += $(INSTALLED_COMMANDS)
INSTALL_completiondir += obj/utils/completion/papi_avail
LINKS_completiondir += $(patsubst %,%:papi_avail,$(filter-out papi_avail,$(COMMANDS)))

command_objects = $(call objects,$(filter utils/$1.c utils/$1/%,$(COMMAND_SOURCES))) $($1_OBJECTS)

.PHONY: commands
all: commands
commands: $(COMMAND_PROGRAMS)

obj/utils/common.a: $(call objects,$(call sources,utils/common/*.c))
obj/utils/leaves.a: $(call objects,$(call sources,src/os/*.c src/values/*.c src/definitions/*.c src/measure/*.c)) \
	obj/embedded/papi_events.csv.o
obj/utils/common.a obj/utils/leaves.a:
	@mkdir -p $(@D)
	rm -f $@ && $(AR) rcs $@ $^

$(INSTALLED_COMMANDS): private COMMAND_LIBDIR = $(libdir)
$(INSTALLED_COMMANDS): all
$(foreach command,$(COMMANDS),$(eval bin/$(command) obj/installed/$(command): $(call command_objects,$(command))))
$(COMMAND_PROGRAMS) $(INSTALLED_COMMANDS): obj/utils/common.a obj/utils/leaves.a $(COMMAND_LIBPAPI)
	@mkdir -p $(@D)
	$(LINK) $(filter %.o,$^) obj/utils/common.a obj/utils/leaves.a $($(@F)_LIBS) $(if $(HAVE_JANSSON),-ljansson) \
		$(COMMAND_LIBS) -o $@

obj/utils/completion/papi_avail: $(srcdir)/utils/completion.bash
	@mkdir -p $(@D)
	cp $< $@
