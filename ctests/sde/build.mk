# Software-defined events. faults holds libsde's objects, so that its allocations can be made to fail.
ifneq ($(filter sde,$(COMPONENTS)),)
SDE_TESTS := $(addprefix obj/ctests/sde/,counters changes collections)
HOST_TESTS += $(SDE_TESTS) obj/ctests/sde/faults $(srcdir)/ctests/sde/programs.sh

$(SDE_TESTS): %: %.o $(TEST_SUPPORT) obj/ctests/sim/support/sets.o $(LIBPAPI) $(LIBSDE)
	$(LINK) $(filter %.o,$^) $(LIBSDE) $(TEST_LIBS) -o $@

obj/ctests/sde/faults: %: %.o $(TEST_SUPPORT) obj/ctests/sim/support/allocations.o $(SDE_OBJECTS) $(LIBRARY_OBJECTS)
	$(LINK_INNER) $(foreach name,malloc calloc realloc aligned_alloc strdup strndup asprintf free,-Wl,--wrap=$(name))
endif
