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

TEST_HELPERS += obj/ctests/papi_stat/two_regions
obj/ctests/papi_stat/two_regions: %: %.o $(LIBPAPI)
	$(LINK) $< $(TEST_LIBS) -o $@

TESTS += $(srcdir)/ctests/papi_stat/regions.sh
HOST_TESTS += $(srcdir)/ctests/papi_stat/services.sh

# These drive papi_stat's parts on the scripted kernel.
STAT_SCRIPTED := $(addprefix obj/ctests/papi_stat/,scripted random_losses)
HOST_TESTS += $(STAT_SCRIPTED)
$(STAT_SCRIPTED): %: %.o obj/ctests/papi_stat/rig.o $(TEST_SUPPORT) \
	$(filter-out %/main.o,$(call command_objects,papi_stat)) \
	$(call objects,$(call sources,ctests/sim/kernel/*.c)) obj/ctests/sim/libpapi.o obj/utils/common.a obj/utils/leaves.a
	$(LINK_INNER) $(papi_stat_LIBS) $(if $(HAVE_JANSSON),-ljansson)
