# The tests, built only on request. These are found by themselves; mk/common.mk says how to add others.
#
#   ctests/*.c             use the public API                              host and guest
#   ctests/commands/*.sh   run the commands                                host and guest
#   ctests/unit/*.c        are linked with the library's inner objects     host and guest
#   ctests/sim/*.c         the same, on the kernel of ctests/sim/kernel    host
#   ctests/guest/*.c       need the emulated PMU                           guest
#   ctests/build/*.sh      compile against the build                       host
#   ctests/install/*.sh    build afresh or use an install                  make test-slow
#   ctests/fuzz/*.c        are libFuzzer targets, linked like unit tests   make fuzz
#                          or, if named sim_*, like the scripted ones
#
# A fragment gives one of them more with `obj/ctests/PATH: OBJECTS` and `obj/ctests/PATH: EXTRA_LIBS += FLAGS`.
# `make test ONLY='regions sim/'` builds and runs the tests whose path holds one of those words.
API_TESTS := $(call programs,ctests/*.c)
PMU_TESTS := $(call programs,ctests/guest/*.c)
UNIT_TESTS := $(call programs,ctests/unit/*.c)
SIM_TESTS := $(call programs,ctests/sim/*.c)
FUZZERS := $(call programs,ctests/fuzz/*.c)
SCRIPTED_KERNEL := $(call objects,$(call sources,ctests/sim/kernel/*.c))
SCRIPTED_OBJECTS := $(SCRIPTED_KERNEL) $(filter-out obj/src/os/kernel.o,$(LIBRARY_OBJECTS))

TESTS += $(API_TESTS) $(UNIT_TESTS) $(wildcard $(srcdir)/ctests/commands/*.sh)
HOST_TESTS += $(SIM_TESTS) $(wildcard $(srcdir)/ctests/build/*.sh)
SLOW_TESTS += $(wildcard $(srcdir)/ctests/install/*.sh)
GUEST_TESTS += $(PMU_TESTS)

obj/ctests/%.o: TEST_CPPFLAGS := -I$(srcdir)/ctests

# What ./quickstart shows.
.PHONY: first-count
first-count: all obj/quickstart/first_count
	@obj/quickstart/first_count

obj/quickstart/first_count: obj/examples/first_count.o $(LIBPAPI)
	@mkdir -p $(@D)
	$(LINK) $< $(TEST_LIBS) -o $@

$(API_TESTS) $(PMU_TESTS): %: %.o $(TEST_SUPPORT) $(LIBPAPI)
	$(LINK) $(filter %.o,$^) $(TEST_LIBS) $(EXTRA_LIBS) -o $@

$(UNIT_TESTS): %: %.o $(TEST_SUPPORT) $(LIBRARY_OBJECTS)
	$(LINK) $(filter %.o,$^) $(filter %.a,$^) $(LIBRARY_LIBS) -lm $(EXTRA_LIBS) -o $@

$(SIM_TESTS): %: %.o $(TEST_SUPPORT) $(SCRIPTED_OBJECTS)
	$(LINK) $(filter %.o,$^) $(filter %.a,$^) $(LIBRARY_LIBS) -lm $(EXTRA_LIBS) -o $@

SIM_FUZZERS := $(filter obj/ctests/fuzz/sim_%,$(FUZZERS))
$(SIM_FUZZERS): $(SCRIPTED_OBJECTS)
$(filter-out $(SIM_FUZZERS),$(FUZZERS)): $(LIBRARY_OBJECTS)
$(FUZZERS): %: %.o
	$(LINK) -fsanitize=fuzzer $(filter %.o,$^) $(filter %.a,$^) $(LIBRARY_LIBS) -lm $(EXTRA_LIBS) -o $@

chosen = $(sort $(if $(ONLY),$(foreach test,$1,$(foreach word,$(ONLY),$(if $(findstring $(word),$(test)),$(test)))),$1))
TEST_SETTINGS = HAVE_JANSSON=$(HAVE_JANSSON) HAVE_EXPAT=$(HAVE_EXPAT) HAVE_DW=$(HAVE_DW) COMPONENTS='$(COMPONENTS)'
# Commands with no run path would find no library, or an installed PAPI.
TEST_LIBRARY_PATH = $(if $(USE_RPATH),,LD_LIBRARY_PATH="$${LD_LIBRARY_PATH:-$$PWD/lib}")
RUN_TESTS = $(TEST_SETTINGS) $(TEST_LIBRARY_PATH) \
	$(foreach name,CC CXX FC MPICC CPPFLAGS CFLAGS FCFLAGS LDFLAGS LIBRARY_LIBS,$(name)='$($(name))') $(srcdir)/ctests/run

.PHONY: test check test-slow test-programs
test-programs: all $(TEST_HELPERS) $(TESTS) $(HOST_TESTS) $(GUEST_TESTS) $(SLOW_TESTS)

check: test
test: all $(TEST_HELPERS) $(call chosen,$(TESTS) $(HOST_TESTS))
	@$(RUN_TESTS) $(call chosen,$(TESTS) $(HOST_TESTS))

test-slow: all $(TEST_HELPERS) $(call chosen,$(SLOW_TESTS))
	@$(RUN_TESTS) $(call chosen,$(SLOW_TESTS))
