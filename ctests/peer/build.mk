# `make test-peer PEER=PREFIX`: the calls and the commands beside those of PAPI 7.2. bench/build.mk has PEER's default.
# The test builds calls.c by itself, once for each library; this has the linters see it.
test-programs: obj/ctests/peer/calls.o

.PHONY: test-peer
test-peer: all $(filter %/kernel_can,$(TEST_HELPERS))
	@if grep -sq '^#define PAPI_VERSION[[:space:]].*(7, *2,' '$(PEER)/include/papi.h' && \
		! grep -q TALLY_VERSION '$(PEER)/include/papi.h'; then \
		PEER='$(abspath $(PEER))' $(RUN_TESTS) $(srcdir)/ctests/peer/compare.sh; \
	else echo 'SKIP peer: no PAPI 7.2 is installed$(if $(PEER), in $(PEER)); name one with PEER=PREFIX'; fi
