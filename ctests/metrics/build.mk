# Metrics, groups, papi_import and papi_roofline, through the commands.
TEST_HELPERS += obj/ctests/metrics/evaluate obj/ctests/sim/bin/papi_avail

obj/ctests/metrics/evaluate: obj/ctests/metrics/evaluate.o $(LIBRARY_OBJECTS)
	$(LINK) $^ $(LIBRARY_LIBS) -o $@

obj/ctests/user_events: obj/embedded/ctests/metrics/released_events.csv.o

TESTS += $(srcdir)/ctests/metrics/counted.sh
HOST_TESTS += $(patsubst %,$(srcdir)/ctests/metrics/%.sh,import roofline)
SLOW_TESTS += $(srcdir)/ctests/metrics/vendor_files.sh

obj/ctests/sim/metric_groups: obj/ctests/sim/support/allocations.o
obj/ctests/sim/metric_groups: EXTRA_LIBS += \
	$(foreach name,malloc calloc realloc aligned_alloc strdup strndup asprintf free,-Wl,--wrap=$(name))

obj/ctests/fuzz/import: $(filter-out %/main.o,$(call command_objects,papi_import)) $(CEILINGS_OBJECTS) \
	obj/utils/common/escape.o obj/utils/common/json.o
obj/ctests/fuzz/import: EXTRA_LIBS += -ljansson
