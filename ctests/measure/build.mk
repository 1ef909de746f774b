HOST_TESTS += obj/ctests/measure/meters
obj/ctests/measure/meters: %: %.o obj/ctests/sim/support/allocations.o $(TEST_SUPPORT) \
	$(call objects,$(call sources,ctests/sim/kernel/*.c)) $(filter-out obj/src/os/kernel.o,$(LIBRARY_OBJECTS))
	$(LINK_INNER) $(foreach name,malloc calloc realloc aligned_alloc strdup strndup asprintf free,-Wl,--wrap=$(name))
