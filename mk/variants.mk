# Targets that need the product built another way. Each configures a build folder build-NAME inside this one, and
# makes a target there.
FUZZ_SECONDS := 60

# cross(TRIPLET, CFLAGS, LDFLAGS) takes nothing from this machine's settings.
cross = --host=$1 CC= CXX= FC= MPICC= AR= OBJCOPY= CFLAGS='$2' FCFLAGS='$2' \
	CPPFLAGS="-isystem $$sysroot/usr/include -isystem $$(echo $$sysroot/usr/include/*-gnu)" \
	LDFLAGS="-L$$libraries -Wl,-rpath-link,$$libraries $3"
CONFIGURE_arm64 = $(call cross,aarch64-linux-gnu,-O2)
CONFIGURE_ppc64el = $(call cross,powerpc64le-linux-gnu,-O1) FC=no
# This guest's libraries ask for a newer libc than the cross-compiler has. The guest itself has it.
CONFIGURE_riscv64 = $(call cross,riscv64-linux-gnu,-O1,$(RISCV_LDFLAGS)) FC=no
RISCV_LDFLAGS := -Wl,--allow-shlib-undefined
# These programs run here, on the cross-compiler's libc. The other libraries are copied to where any user can read them.
CONFIGURE_i386 = $(call cross,i686-linux-gnu,-O1 -Wno-psabi,$(I386_LDFLAGS)) FC=no
I386_LDFLAGS = -Wl,--dynamic-linker=/usr/i686-linux-gnu/lib/ld-linux.so.2 \
	-Wl,-rpath,/usr/i686-linux-gnu/lib -Wl,-rpath,$$(mkdir -p sysroot && cp -a $$libraries/*.so.* sysroot && pwd)/sysroot
native = CC='$1' CFLAGS='-g $2 $3' CPPFLAGS='$(CPPFLAGS)' LDFLAGS='$(LDFLAGS) $(PFM_LDFLAGS) $3'
CONFIGURE_asan = $(call native,gcc,-O1 -fno-omit-frame-pointer,$(ASAN))
CONFIGURE_tsan = $(call native,gcc,-O1,-fsanitize=thread)
CONFIGURE_coverage = $(call native,gcc,-O0 -fprofile-update=atomic,--coverage)
CONFIGURE_fuzz = $(call native,clang,-O1 -fsanitize=fuzzer-no-link,$(ASAN))
CONFIGURE_gcc = $(call native,gcc,-O2 -g0)
CONFIGURE_clang = $(call native,clang,-O0 -g0)
CONFIGURE_tidy = $(CONFIGURE_clang)
ASAN := -fsanitize=address,undefined -fno-sanitize-recover=all

GUESTS := arm64 ppc64el riscv64
sysroot_of = $(if $(filter i386,$1),$$($(srcdir)/tools/pmu-guest-fetch system bookworm i386)/sysroot,$$( \
	$(srcdir)/tools/pmu-guest --arch $1 --sysroot))
find_sysroot = sysroot=$(strip $(call sysroot_of,$1)) && libraries=$$(echo $$sysroot/usr/lib/*-gnu) &&

VARIANTS := $(addprefix build-,$(GUESTS) i386 asan tsan coverage fuzz gcc clang tidy)
$(VARIANTS:%=%/Makefile): build-%/Makefile: | Makefile
	@mkdir -p $(@D)
	$(if $(filter $(GUESTS) i386,$*),$(call find_sysroot,$*)) cd $(@D) && \
		$(if $(filter /%,$(srcdir)),,../)$(srcdir)/configure -q $(CONFIGURE_$*)

MAKEFLAGS += --no-print-directory
.PHONY: test-guest run-guest-tests test-matrix test-matrix-short test-i386 test-asan test-tsan coverage fuzz run-fuzzers

# `make test-guest ARCH=ppc64el KERNEL=6.1`: tools/pmu-guest has the choices. Of the CPUS, on which ctests/guest/counting
# runs with and without reads in user space, libpfm 4.13 knows only the first three.
ARCH := arm64
KERNEL :=
CPUS := $(if $(filter arm64,$(ARCH)),cortex-a53 cortex-a57 neoverse-n1 cortex-a35 cortex-a72 cortex-a76 max)

test-guest:
	@reason=$$($(srcdir)/tools/pmu-guest --arch '$(ARCH)' --kernel '$(KERNEL)' --download 2>&1); case $$? in \
	0) $(MAKE) build-$(ARCH)/Makefile && $(MAKE) -C build-$(ARCH) run-guest-tests ;; \
	77) echo "SKIP $(ARCH),$(KERNEL): the guest could not be downloaded: $$reason" | head -n 1 ;; \
	*) echo "$$reason" >&2; false ;; esac

# ctests/devices/*.c and *.sh run on arm64, in the guest of `pmu-guest --devices`.
DEVICE_PROGRAMS := $(call programs,ctests/devices/*.c)
$(DEVICE_PROGRAMS): %: %.o $(TEST_SUPPORT) $(LIBPAPI)
	$(LINK) $(filter %.o,$^) $(TEST_LIBS) $(EXTRA_LIBS) -o $@
test-programs: $(DEVICE_PROGRAMS)

CHOSEN_FOR_GUEST := $(call chosen,$(TESTS) $(GUEST_TESTS) $(DEVICE_PROGRAMS) $(wildcard $(srcdir)/ctests/devices/*.sh))
GUEST_HELPERS := $(filter-out obj/ctests/sim/% obj/ctests/table/% %/scripted_steps,$(TEST_HELPERS))
GUEST_NEEDS := all $(GUEST_HELPERS)
run-guest-tests: $(GUEST_NEEDS) $(CHOSEN_FOR_GUEST)
	@$(srcdir)/tools/test-guest '$(ARCH)' '$(KERNEL)' '$(CPUS)' '$(CASES)' "$(TEST_SETTINGS)" '$(GUEST_HELPERS)' \
		$(CHOSEN_FOR_GUEST)

# The programs that depend most on the kernel and the architecture. They need no command, but one must link.
SHORT_RUN := $(filter-out %.sh,$(GUEST_TESTS)) contract/ ctests/overflow validation_tests/presets
LIBRARY_ONLY := ONLY='$(SHORT_RUN)' GUEST_NEEDS=bin/papi_avail
on_guest = $(MAKE) test-guest ARCH=$1 KERNEL=$2 CPUS= $3 || echo 'FAIL $1,$2';
summed = { $1 } 2>&1 | tee $@.log && $(srcdir)/ctests/run --sum $@.log

test-matrix:
	@+$(call summed,$(call on_guest,arm64,6.1,CPUS='$(CPUS)') \
		$(foreach kernel,5.10 6.12 latest,$(call on_guest,arm64,$(kernel))) \
		$(call on_guest,ppc64el,6.1) $(call on_guest,riscv64,6.12) $(MAKE) test-i386 || echo 'FAIL i386';)

test-matrix-short:
	@+$(call summed,$(call on_guest,arm64,latest,CPUS=cortex-a76 CASES=pmu \
			ONLY='$(SHORT_RUN) .sh ctests/devices/ ctests/legacy unit/table') \
		$(call on_guest,arm64,5.10,$(LIBRARY_ONLY)) $(call on_guest,ppc64el,6.1,$(LIBRARY_ONLY)) \
		$(call on_guest,riscv64,6.12,$(LIBRARY_ONLY)))

test-asan test-tsan test-i386: test-%: build-%/Makefile
	@$(MAKE) -C build-$* test

coverage: build-coverage/Makefile
	@$(MAKE) -C build-coverage test-programs
	@cd build-coverage && MAKE='$(MAKE)' $(abspath $(srcdir))/tools/coverage $(LIBRARY_SOURCES)

fuzz: build-fuzz/Makefile
	@$(MAKE) -C build-fuzz run-fuzzers

run-fuzzers: $(call chosen,$(FUZZERS))
	@$(srcdir)/tools/fuzz $(FUZZ_SECONDS) $^
