# `make bench`: the cost of each call, beside a PAPI and no library at all.
# PEER is the prefix of a PAPI for this machine, and GUEST_PEER that of one for arm64, where conda-forge has no 7.2.
PEER = $(eval PEER := $$(shell $(srcdir)/bench/peer))$(PEER)
GUEST_PEER = $$($(srcdir)/tools/pmu-guest --peer)

CALL_BENCHMARKS := $(addprefix obj/bench/,cost routes scaling floor)
BENCHMARKS += $(CALL_BENCHMARKS) obj/bench/steps

obj/bench/cost obj/bench/routes obj/bench/scaling: %: %.o $(LIBPAPI)
	$(LINK) $< $(TEST_LIBS) -o $@

obj/bench/floor: %: %.o
	$(LINK) $< $(LIBRARY_LIBS) -o $@

obj/bench/steps.o: EXTRA_CPPFLAGS += -I$(srcdir)/ctests
obj/bench/steps: %: %.o $(call objects,$(call sources,ctests/sim/kernel/*.c)) \
	$(filter-out obj/src/os/kernel.o,$(LIBRARY_OBJECTS))
	$(LINK_INNER)

.PHONY: bench bench-host bench-guest run-guest-bench bench-peer
bench:
	@$(MAKE) bench-host
	@$(MAKE) bench-guest

bench-host: all $(CALL_BENCHMARKS) obj/bench/steps bench-peer
	@echo 'This machine, in nanoseconds a call$(if $(PEER),; PAPI is that of $(PEER))'
	@$(srcdir)/bench/measure | $(srcdir)/bench/table
	@echo 'The x86-64 paths, in instructions a call, on the scripted kernel'
	@obj/bench/steps && obj/bench/steps alder-lake

bench-guest: build-arm64/Makefile
	@$(MAKE) -C build-arm64 run-guest-bench PEER="$(GUEST_PEER)"

run-guest-bench: $(CALL_BENCHMARKS) bench-peer
	@echo 'The emulated PMU, in instructions a call; PAPI is that of $(PEER)'
	@rm -rf obj/bench-job && mkdir obj/bench-job
	@cp -a --parents lib/libpapi.so* $(CALL_BENCHMARKS) obj/bench/peer obj/bench-job && cp $(srcdir)/bench/measure obj/bench-job
	@$(srcdir)/tools/pmu-guest --timeout 900 obj/bench-job 'TALLY_GUEST=1 ./measure' | $(srcdir)/bench/table

# Built anew each time, since PEER may differ. The library is copied so that it goes to the guest too.
bench-peer:
	@rm -rf obj/bench/peer && mkdir -p obj/bench/peer
	@[ -z '$(PEER)' ] || { find $(PEER)/lib* -maxdepth 2 -name 'libpapi.so*' -exec cp -L {} obj/bench/peer \; && \
		for name in cost routes scaling; do $(LINK) -I$(PEER)/include $(srcdir)/bench/$$name.c -o obj/bench/peer/$$name \
			-Lobj/bench/peer $(call rpath,$$ORIGIN $(PEER)/lib) -lpapi -lpthread || exit; done; }
