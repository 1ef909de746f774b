# Shell tests of the regions and papi_report. They drive steps.c, on the real kernel and on the scripted one.
TEST_HELPERS += obj/ctests/regions/steps obj/ctests/regions/scripted_steps obj/ctests/regions/stand_in_steps
TESTS += $(srcdir)/ctests/regions/folders.sh
HOST_TESTS += $(patsubst %,$(srcdir)/ctests/regions/%.sh,calls threads endings plugins papi_report examples)
GUEST_TESTS += $(srcdir)/ctests/regions/counting.sh
SLOW_TESTS += $(srcdir)/ctests/regions/mpi_job.sh

obj/ctests/regions/steps: obj/ctests/regions/steps.o $(TEST_SUPPORT) $(LIBPAPI)
	$(LINK) $(filter %.o,$^) $(TEST_LIBS) -o $@

obj/ctests/regions/scripted_steps: obj/ctests/regions/steps.o $(TEST_SUPPORT) \
		$(call objects,$(call sources,ctests/sim/kernel/*.c)) $(filter-out obj/src/os/kernel.o,$(LIBRARY_OBJECTS))
	$(LINK) $^ $(LIBRARY_LIBS) -lm -o $@

obj/ctests/regions/stand_in_steps: obj/ctests/regions/steps.o obj/ctests/regions/stand_ins.o $(TEST_SUPPORT) \
		$(LIBRARY_OBJECTS)
	$(LINK) $^ $(foreach name,plan_add PAPI_query_named_event PAPIX_describe_event PAPIX_read_raw PAPI_stop,-Xlinker --wrap=$(name)) \
		$(LIBRARY_LIBS) -lm -o $@
