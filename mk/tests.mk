# The test programs, built under obj/ and only on request.
programs = $(patsubst %.c,obj/%,$(call sources,$1))

API_TESTS := $(call programs,ctests/*.c)
GUEST_TESTS := $(call programs,ctests/guest/*.c)
UNIT_TESTS := $(call programs,ctests/unit/*.c)
SIM_TESTS := $(call programs,ctests/sim/*.c)
TEST_SUPPORT := $(call objects,$(call sources,ctests/support/*.c))
SCRIPTED_KERNEL := $(call objects,$(call sources,ctests/sim/kernel/*.c))

obj/ctests/%.o: EXTRA_CPPFLAGS := -I$(srcdir)/ctests

$(API_TESTS) $(GUEST_TESTS): %: %.o $(TEST_SUPPORT) lib/libpapi.so
	$(CC) $(CFLAGS) $(LDFLAGS) $(filter %.o,$^) -Llib -Wl,-rpath,$(CURDIR)/lib -lpapi -lpthread -ldl -lm -o $@

$(UNIT_TESTS): %: %.o $(TEST_SUPPORT) $(LIBRARY_OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBRARY_LIBS) -lm -o $@

$(SIM_TESTS): %: %.o $(TEST_SUPPORT) $(SCRIPTED_KERNEL) $(filter-out obj/src/os/kernel.o,$(LIBRARY_OBJECTS))
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBRARY_LIBS) -lm -o $@

.PHONY: test-programs
test-programs: $(API_TESTS) $(GUEST_TESTS) $(UNIT_TESTS) $(SIM_TESTS)
