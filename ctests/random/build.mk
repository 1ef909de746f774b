HOST_TESTS += $(if $(HAVE_JANSSON),obj/ctests/random/regions)
obj/ctests/random/regions: %: %.o $(TEST_SUPPORT) $(call objects,$(call sources,ctests/sim/kernel/*.c)) \
	$(filter-out obj/src/os/kernel.o,$(LIBRARY_OBJECTS))
	$(LINK_INNER) -ljansson
