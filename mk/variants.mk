# Targets that need the product built another way. Each configures a build folder build-NAME inside this one, and
# makes a target there.
FUZZ_SECONDS := 60

# The cross-build takes nothing from this machine's settings.
CONFIGURE_arm64 = --host=aarch64-linux-gnu CC= CXX= FC= MPICC= AR= OBJCOPY= CFLAGS='-g -O2' FCFLAGS='-g -O2' \
	CPPFLAGS="-isystem $$sysroot/usr/include -isystem $$sysroot/usr/include/aarch64-linux-gnu" \
	LDFLAGS="-L$$sysroot/usr/lib/aarch64-linux-gnu -Wl,-rpath-link,$$sysroot/usr/lib/aarch64-linux-gnu"
native = CC='$1' CFLAGS='-g $2 $3' CPPFLAGS='$(CPPFLAGS)' LDFLAGS='$(LDFLAGS) $(PFM_LDFLAGS) $3'
CONFIGURE_asan = $(call native,gcc,-O1 -fno-omit-frame-pointer,$(ASAN))
CONFIGURE_tsan = $(call native,gcc,-O1,-fsanitize=thread)
CONFIGURE_coverage = $(call native,gcc,-O0 -fprofile-update=atomic,--coverage)
CONFIGURE_fuzz = $(call native,clang,-O1 -fsanitize=fuzzer-no-link,$(ASAN))
CONFIGURE_gcc = $(call native,gcc,-O2 -g0)
CONFIGURE_clang = $(call native,clang,-O0 -g0)
CONFIGURE_tidy = $(CONFIGURE_clang)
ASAN := -fsanitize=address,undefined -fno-sanitize-recover=all

VARIANTS := $(addprefix build-,arm64 asan tsan coverage fuzz gcc clang tidy)
$(VARIANTS:%=%/Makefile): build-%/Makefile: | Makefile
	@mkdir -p $(@D)
	$(if $(filter arm64,$*),sysroot=$$($(srcdir)/tools/pmu-guest --sysroot) &&) cd $(@D) && \
		$(if $(filter /%,$(srcdir)),,../)$(srcdir)/configure -q $(CONFIGURE_$*)

MAKEFLAGS += --no-print-directory
.PHONY: test-guest run-guest-tests test-asan test-tsan coverage fuzz run-fuzzers

test-guest: build-arm64/Makefile
	@$(MAKE) -C build-arm64 run-guest-tests

run-guest-tests: all $(TEST_HELPERS) $(call chosen,$(TESTS) $(GUEST_TESTS))
	@$(srcdir)/tools/test-guest "$(TEST_SETTINGS)" '$(TEST_HELPERS)' $(call chosen,$(TESTS) $(GUEST_TESTS))

test-asan test-tsan: test-%: build-%/Makefile
	@$(MAKE) -C build-$* test

coverage: build-coverage/Makefile
	@$(MAKE) -C build-coverage test-programs
	@cd build-coverage && MAKE='$(MAKE)' $(abspath $(srcdir))/tools/coverage $(LIBRARY_SOURCES)

fuzz: build-fuzz/Makefile
	@$(MAKE) -C build-fuzz run-fuzzers

run-fuzzers: $(call chosen,$(FUZZERS))
	@$(srcdir)/tools/fuzz $(FUZZ_SECONDS) $^
