# obj/ctests/sim/bin/papi_NAME is that command on the scripted kernel: add it to TEST_HELPERS and set SIM_MACHINE.
SCRIPTED_LIBRARY = $(call objects,$(call sources,ctests/sim/kernel/*.c)) \
	$(filter-out obj/src/os/kernel.o,$(LIBRARY_OBJECTS))
LINK_INNER = $(LINK) $(filter %.o,$^) $(filter %.a,$^) $(LIBRARY_LIBS) -lm $(EXTRA_LIBS) -o $@

SCRIPTED_COMMANDS := $(COMMANDS:%=obj/ctests/sim/bin/%)
$(foreach command,$(COMMANDS),$(eval obj/ctests/sim/bin/$(command): $(call command_objects,$(command))))
$(SCRIPTED_COMMANDS): obj/ctests/sim/bin/%: obj/utils/common.a $(SCRIPTED_LIBRARY)
	@mkdir -p $(@D)
	$(LINK_INNER) $($*_LIBS) $(if $(HAVE_JANSSON),-ljansson)

# Each contract is linked twice: for every scripted machine, and for the real kernel.
CONTRACTS := $(addprefix obj/ctests/sim/contract/,beliefs)
HOST_TESTS += $(CONTRACTS:%=%_scripted)
TESTS += $(CONTRACTS:%=%_real)

$(CONTRACTS:%=%_scripted): %_scripted: %.o obj/ctests/sim/contract/scripted.o $(TEST_SUPPORT) $(SCRIPTED_LIBRARY)
	$(LINK_INNER)

$(CONTRACTS:%=%_real): %_real: %.o obj/ctests/sim/contract/real.o $(TEST_SUPPORT) $(LIBRARY_OBJECTS)
	$(LINK_INNER)
