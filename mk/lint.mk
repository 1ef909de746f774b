# Checks of the source that CI runs. They need a git checkout.
STRICT := WARNINGS='-Wconversion -Werror'
checkout_files = git ls-files -z --cached --others --exclude-standard $1

.PHONY: lint format check-format check-shell check-types check-tidy
lint: check-format check-shell check-types check-tidy check-python

format:
	cd $(srcdir) && $(call checkout_files,'*.[ch]' '*.[ch]pp') | xargs -0 clang-format -i

check-format:
	cd $(srcdir) && $(call checkout_files,'*.[ch]' '*.[ch]pp') | xargs -0 clang-format --dry-run -Werror

check-shell:
	cd $(srcdir) && git grep -lzE --untracked '^#!.*(/| )(ba)?sh$$|^# shellcheck shell=' -- ':!*.md' ':!man' | \
		xargs -0 shellcheck

check-types: build-gcc/Makefile build-clang/Makefile
	@$(MAKE) -C build-gcc $(STRICT) all python-objects
	@$(MAKE) -C build-clang $(STRICT) all python-objects

# clang-tidy runs beside the compiler, so that it sees each file with that file's own flags.
check-tidy: build-tidy/Makefile
	@$(MAKE) -C build-tidy CLANG_TIDY=clang-tidy test-programs $(FUZZERS:%=%.o) $(BENCHMARKS)
