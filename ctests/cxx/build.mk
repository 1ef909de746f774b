# papi.hpp. The C compiler's driver takes C++ too, and so a sanitizer's library is the same for all objects.
ifdef CXX
CXX_OPTIONS = $(patsubst -std=%,-std=c++11,$(C_OPTIONS))
obj/%.o: $(srcdir)/%.cpp Makefile
	@mkdir -p $(@D)
	$(if $(CLANG_TIDY),$(CLANG_TIDY) --quiet $< -- $(CXX_OPTIONS) -fno-caret-diagnostics)
	$(CC) $(CXX_OPTIONS) -Wall -Wextra $(WARNINGS) -MMD -MP $(CFLAGS) -c $< -o $@

HOST_TESTS += obj/ctests/cxx/sets $(srcdir)/ctests/cxx/regions.sh
TEST_HELPERS += obj/ctests/cxx/guards
obj/ctests/cxx/sets obj/ctests/cxx/guards: %: %.o $(TEST_SUPPORT) $(LIBPAPI)
	$(LINK) $(filter %.o,$^) $(TEST_LIBS) -lstdc++ -o $@
endif
