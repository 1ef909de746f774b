# The components that stand on the table helper: on this machine, on made-up files, and against stand-ins for the GPUs'
# libraries. A build that leaves out any of them has none of these tests.
TABLE_COMPONENTS := coretemp cray_pm energy infiniband io net nvml powercap rapl rocm_smi stealtime
ifeq ($(filter-out $(COMPONENTS),$(TABLE_COMPONENTS)),)
TABLE_TESTS := obj/ctests/components
GPU_STAND_INS := $(TABLE_TESTS)/libnvidia-ml.so.1 $(TABLE_TESTS)/lib/librocm_smi64.so $(TABLE_TESTS)/6/lib/librocm_smi64.so
TEST_HELPERS += $(GPU_STAND_INS) $(TABLE_TESTS)/steps
TESTS += $(TABLE_TESTS)/system
HOST_TESTS += $(addprefix $(TABLE_TESTS)/,energy sensors gpus) \
	$(addprefix $(srcdir)/ctests/components/,everywhere.sh vendor_headers.sh)
SLOW_TESTS += $(srcdir)/ctests/components/manual_example.sh

$(TABLE_TESTS)/libnvidia-ml.so.1: $(srcdir)/ctests/components/nvml_stand_in.c
$(filter %rocm_smi64.so,$(GPU_STAND_INS)): $(srcdir)/ctests/components/rocm_stand_in.c
$(GPU_STAND_INS):
	@mkdir -p $(@D)
	$(LINK) $(C_OPTIONS) $(if $(findstring /6/,$@),-DROCM_6) -fPIC -shared $^ -o $@

$(TABLE_TESTS)/system $(TABLE_TESTS)/gpus $(TABLE_TESTS)/steps: %: %.o $(TEST_SUPPORT) obj/ctests/sim/support/sets.o $(LIBPAPI)
	$(LINK) $(filter %.o,$^) $(TEST_LIBS) -o $@

$(TABLE_TESTS)/energy: EXTRA_LIBS += -Wl,--wrap=kernel_read_file -Wl,--wrap=msr_read
$(TABLE_TESTS)/energy $(TABLE_TESTS)/sensors: %: %.o $(TEST_SUPPORT) obj/ctests/sim/support/sets.o \
	$(call objects,$(call sources,ctests/sim/kernel/*.c)) $(filter-out obj/src/os/kernel.o,$(LIBRARY_OBJECTS))
	$(LINK_INNER)
endif
