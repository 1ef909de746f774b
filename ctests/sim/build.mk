# obj/ctests/sim/bin/papi_NAME is that command on the scripted kernel: add it to TEST_HELPERS and set SIM_MACHINE.
SCRIPTED_LIBRARY = $(call objects,$(call sources,ctests/sim/kernel/*.c)) \
	$(filter-out obj/src/os/kernel.o,$(LIBRARY_OBJECTS))
LINK_INNER = $(LINK) $(filter %.o,$^) $(filter %.a,$^) $(LIBRARY_LIBS) -lm $(EXTRA_LIBS) -o $@

SCRIPTED_COMMANDS := $(COMMANDS:%=obj/ctests/sim/bin/%)
$(foreach command,$(COMMANDS),$(eval obj/ctests/sim/bin/$(command): $(call command_objects,$(command))))
# As in libpapi.a, the inner names are local, so that none clashes with a command's. On 32-bit x86 the linker must
# still be able to merge the compiler's own.
obj/ctests/sim/libpapi.o: $(filter-out obj/src/os/kernel.o,$(LIBRARY_OBJECTS))
	@mkdir -p $(@D)
	$(CC) -r -nostdlib $^ -o $@
	$(OBJCOPY) --localize-hidden $@
	$(OBJCOPY) --wildcard --globalize-symbol='__x86.*' $@

$(SCRIPTED_COMMANDS): obj/ctests/sim/bin/%: obj/ctests/sim/libpapi.o obj/utils/common.a obj/utils/leaves.a \
	$(call objects,$(call sources,ctests/sim/kernel/*.c))
	@mkdir -p $(@D)
	$(LINK_INNER) $($*_LIBS) $(if $(HAVE_JANSSON),-ljansson)

STRICT_SUPPORT := $(TEST_SUPPORT) obj/ctests/sim/support/sets.o
$(call programs,ctests/stress_*.c): $(STRICT_SUPPORT)
$(call programs,ctests/sim/*.c): obj/ctests/sim/support.a

obj/ctests/sim/support.a: obj/ctests/sim/support/sets.o obj/ctests/sim/support/measure.o
	rm -f $@ && $(AR) rcs $@ $^

obj/ctests/sim/faults: obj/ctests/sim/support/allocations.o
obj/ctests/sim/faults: EXTRA_LIBS += \
	$(foreach name,malloc calloc realloc aligned_alloc strdup strndup asprintf free,-Wl,--wrap=$(name))

# Each contract is linked twice: for every scripted machine, and for the real kernel.
CONTRACTS := $(addprefix obj/ctests/sim/contract/,beliefs counting)
HOST_TESTS += $(CONTRACTS:%=%_scripted)
TESTS += $(CONTRACTS:%=%_real)

$(CONTRACTS:%=%_scripted): %_scripted: %.o obj/ctests/sim/contract/scripted.o $(STRICT_SUPPORT) $(SCRIPTED_LIBRARY)
	$(LINK_INNER)

$(CONTRACTS:%=%_real): %_real: %.o obj/ctests/sim/contract/real.o $(STRICT_SUPPORT) $(LIBRARY_OBJECTS)
	$(LINK_INNER)
