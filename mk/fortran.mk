# The Fortran bindings. Only papi.mod and the tests need a Fortran compiler.
FORTRAN := $(srcdir)/src/fortran
FORTRAN_CALLS := calls extensions legacy
FORTRAN_FILES := $(addprefix obj/include/,fpapi.h f77papi.h f90papi.h papi.f90 $(if $(FC),papi.mod))

all: $(FORTRAN_FILES)
INSTALL_includedir += $(FORTRAN_FILES)

obj/fortran/%.spellings.h: $(FORTRAN)/%.c $(FORTRAN)/calls.awk
	@mkdir -p $(@D)
	awk -v output=spellings -f $(FORTRAN)/calls.awk $< >$@

$(FORTRAN_CALLS:%=obj/src/fortran/%.o): obj/src/fortran/%.o: obj/fortran/%.spellings.h
$(FORTRAN_CALLS:%=obj/src/fortran/%.o): EXTRA_CPPFLAGS += -include obj/fortran/$(basename $(@F)).spellings.h

obj/fortran/interfaces: $(FORTRAN_CALLS:%=$(FORTRAN)/%.c) $(FORTRAN)/calls.awk
	@mkdir -p $(@D)
	awk -v output=interfaces -f $(FORTRAN)/calls.awk $(filter %.c,$^) >$@

obj/fortran/constants: $(FORTRAN)/constants $(wildcard $(srcdir)/src/include/*.h)
	@mkdir -p $(@D) obj/include
	$< $(CC) -I$(srcdir)/src/include $(CPPFLAGS) $(CFLAGS) >$@

# Valid in fixed and in free form: comments begin with '!', and a statement lies in columns 7 to 72 of one line.
FORTRAN_BANNER := ! The constants of papi.h and papi_ext.h for Fortran, in fixed or free form.

obj/include/fpapi.h: obj/fortran/constants
	{ echo '$(FORTRAN_BANNER)'; sed 's/^/#define /' $<; } >$@

obj/include/f77papi.h obj/include/f90papi.h: obj/fortran/constants
	{ echo '$(FORTRAN_BANNER)'; awk '{ printf "      INTEGER %s\n      PARAMETER (%s=%s)\n", $$1, $$1, $$2 }' $<; } >$@

obj/include/papi.f90: $(FORTRAN)/papi.f90.in obj/fortran/constants obj/fortran/interfaces
	sed 's/\(.*\) /  integer(c_int), parameter :: \1 = /' obj/fortran/constants | \
		sed -e '/^@CONSTANTS@/r /dev/stdin' -e '/^@INTERFACES@/r obj/fortran/interfaces' -e '/^@/d' $< >$@

# A compiler writes the module where it runs, and leaves an unchanged one alone.
obj/include/papi.mod: obj/include/papi.f90
	cd $(@D) && $(FC) $(FCFLAGS) -c papi.f90 -o ../fortran/papi.o && touch papi.mod

FORTRAN_TESTS := $(if $(FC),$(patsubst %.f90,obj/%,$(call sources,ctests/fortran/*.f90)))
TESTS += $(FORTRAN_TESTS)
HOST_TESTS += $(srcdir)/ctests/fortran/bindings.sh

$(FORTRAN_TESTS): obj/%: $(srcdir)/%.f90 obj/include/papi.mod $(LIBPAPI)
	@mkdir -p $(@D)
	$(FC) $(FCFLAGS) $(filter -fsanitize=%,$(CFLAGS)) $(LDFLAGS) -Iobj/include $< $(TEST_LIBS) -o $@
