# papi_record's tests. Their workloads are built as users build: optimised, with no frame pointers, and uninstrumented.
RECORD_WORKLOADS := $(addprefix obj/ctests/record/,workload work.so with_regions)
RECORD_PLAIN := $(filter-out -fsanitize% -fprofile% --coverage -flto% -O%,$(CFLAGS)) -O2 -g -fomit-frame-pointer

$(call objects,$(addprefix ctests/record/,work.c workload.c with_regions.c)): CFLAGS := $(RECORD_PLAIN)

obj/ctests/record/workload: obj/ctests/record/workload.o obj/ctests/record/work.o
	$(filter-out -fsanitize% --coverage,$(LINK)) -pie $^ -ldl -lpthread -o $@

obj/ctests/record/work.so: obj/ctests/record/work.o
	$(filter-out -fsanitize% --coverage,$(LINK)) -shared $^ -o $@

obj/ctests/record/with_regions: obj/ctests/record/with_regions.o obj/ctests/record/work.o $(LIBPAPI)
	$(LINK) $(filter %.o,$^) $(TEST_LIBS) -o $@

TEST_HELPERS += $(RECORD_WORKLOADS)
TESTS += $(srcdir)/ctests/record/shares.sh
HOST_TESTS += $(addprefix $(srcdir)/ctests/record/,recording.sh reports.sh)
SLOW_TESTS += $(addprefix $(srcdir)/ctests/record/,names.sh browser.sh)

obj/ctests/fuzz/profile: $(filter-out %/report.o %/load.o,$(PROFILE_REPORT_OBJECTS)) \
	$(call objects,$(addprefix utils/,profile/write.c metrics/readable.c common/escape.c common/json.c))
obj/ctests/fuzz/profile: EXTRA_LIBS += -ljansson

HOST_TESTS += obj/ctests/record/shared_memory
obj/ctests/record/shared_memory: obj/ctests/record/shared_memory.o obj/utils/papi_record/lanes.o obj/src/regions/sampler.o \
	$(PROFILE_OBJECTS) $(TEST_SUPPORT) obj/utils/common.a obj/utils/leaves.a $(LIBPAPI)
	$(LINK) $(filter %.o,$^) obj/utils/common.a obj/utils/leaves.a $(TEST_LIBS) -o $@
