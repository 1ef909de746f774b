# The programs that papi_stat's tests count. Their counts are known, so nothing may instrument them.
STAT_WORKLOADS := $(addprefix obj/ctests/papi_stat/,workload known_length)
TEST_HELPERS += $(STAT_WORKLOADS)
uninstrumented = $(filter-out -fsanitize% -fprofile% --coverage,$1)

$(STAT_WORKLOADS:%=%.o): CFLAGS := $(call uninstrumented,$(CFLAGS))

obj/ctests/papi_stat/workload: obj/ctests/papi_stat/workload.o
	$(call uninstrumented,$(LINK)) $< -lpthread -o $@

obj/ctests/papi_stat/known_length: obj/ctests/papi_stat/known_length.o
	$(CC) -nostdlib -static $< -o $@

STAT_PARSERS := $(call objects,$(addprefix utils/papi_stat/,event_list.c config.c))
obj/ctests/fuzz/papi_stat_config: $(STAT_PARSERS)
obj/ctests/fuzz/papi_stat_config: EXTRA_LIBS += $(papi_stat_LIBS)

obj/ctests/unit/papi_stat_results: obj/utils/papi_stat/results.o

HOST_TESTS += obj/ctests/papi_stat/scripted
obj/ctests/papi_stat/scripted: obj/ctests/papi_stat/scripted.o $(TEST_SUPPORT) $(STAT_PARSERS) \
	$(call objects,$(addprefix utils/papi_stat/,plan.c counters.c results.c target.c)) \
	$(call objects,$(call sources,ctests/sim/kernel/*.c)) obj/ctests/sim/libpapi.o obj/utils/common.a obj/utils/leaves.a
	$(LINK_INNER) $(papi_stat_LIBS)
