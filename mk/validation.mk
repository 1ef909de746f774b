# validation_tests: the workloads whose counts are known, and the tests that use them.
VALIDATION_PROGRAMS := obj/validation_tests/presets obj/validation_tests/run_workload

TESTS += obj/validation_tests/presets $(srcdir)/validation_tests/workloads.sh
TEST_HELPERS += obj/validation_tests/run_workload

obj/validation_tests/presets.o: TEST_CPPFLAGS := -I$(srcdir)/ctests
obj/validation_tests/presets: obj/ctests/support/abilities.o
obj/ctests/unit/validation: $(call objects,$(addprefix validation_tests/,plans.c verdicts.c))

$(VALIDATION_PROGRAMS): %: %.o $(VALIDATION_OBJECTS) $(LIBPAPI)
	$(LINK) $(filter %.o,$^) $(TEST_LIBS) -o $@
TEST_HELPERS += obj/ctests/sim/bin/papi_validate
