AC_PREREQ([2.69])
AC_INIT([Tally], m4_esyscmd_s([sed -n 's/^#define TALLY_VERSION "\(.*\)"/\1/p' src/include/papi.h]))
AC_CONFIG_SRCDIR([src/include/papi.h])

dnl TALLY_SWITCH(VARIABLE, NAME, VALUE): makes VARIABLE "yes" or empty.
AC_DEFUN([TALLY_SWITCH], [
AS_CASE([$3], [yes], [$1=yes], [no], [$1=], [AC_MSG_ERROR([$2 takes yes or no, not '$3'])])
AC_SUBST([$1])])

dnl TALLY_TOOL(VARIABLE, NAMES): with --host, only that host's tool. AC_CHECK_TOOL would fall back on this machine's.
AC_DEFUN([TALLY_TOOL], [AC_CHECK_PROGS([$1], m4_map_args_w([$2], [${cross_prefix}], [], [ ]), [$3])])

dnl TALLY_OPTIONAL(NAME, HEADER, FUNCTION, PACKAGES, WHAT IS LOST): sets HAVE_NAME.
AC_DEFUN([TALLY_OPTIONAL], [
AC_ARG_WITH([$1], [AS_HELP_STRING([--without-$1], [leave out $5])])
m4_pushdef([have], [HAVE_]m4_toupper([$1]))
have=
AS_IF([test "$with_$1" != no], [AC_CHECK_HEADER([$2], [AC_CHECK_LIB([$1], [$3], [have=yes])])])
AS_IF([test "$have$with_$1" = yes && test -z "$have"], [AC_MSG_ERROR([$1 is missing: install $4])])
AS_IF([test -z "$have$with_$1"], [AC_MSG_WARN([$1 is missing, which leaves out $5: install $4])])
AC_SUBST(have)
m4_popdef([have])])

# What to build

AC_ARG_ENABLE([static], [AS_HELP_STRING([--disable-static], [do not build libpapi.a])], [], [enable_static=yes])
AC_ARG_ENABLE([shared], [AS_HELP_STRING([--disable-shared], [do not build libpapi.so])], [], [enable_shared=yes])
AC_ARG_WITH([static-lib], [AS_HELP_STRING([--with-static-lib=no], [the same as --disable-static])],
    [enable_static=$withval])
AC_ARG_WITH([shared-lib], [AS_HELP_STRING([--with-shared-lib=no], [the same as --disable-shared])],
    [enable_shared=$withval])
AC_ARG_WITH([static-tools], [AS_HELP_STRING([--with-static-tools], [link the commands fully statically])],
    [], [with_static_tools=no])
AC_ARG_ENABLE([rpath], [AS_HELP_STRING([--disable-rpath], [record no library path in the commands])],
    [], [enable_rpath=yes])
TALLY_SWITCH([STATIC_LIB], [--with-static-lib], [$enable_static])
TALLY_SWITCH([SHARED_LIB], [--with-shared-lib], [$enable_shared])
TALLY_SWITCH([STATIC_TOOLS], [--with-static-tools], [$with_static_tools])
TALLY_SWITCH([USE_RPATH], [--enable-rpath], [$enable_rpath])
AS_IF([test -z "$STATIC_LIB$SHARED_LIB"], [AC_MSG_ERROR([both libraries are turned off: keep one])])
AS_IF([test -n "$STATIC_TOOLS" && test -z "$STATIC_LIB"],
    [AC_MSG_ERROR([--with-static-tools needs the static library: leave that on])])

# As in PAPI, the list adds to the two perf_event components, which have switches of their own.
all_components=`ls -p "$srcdir/components" | sed -n '/_common/d; s,/,,p' | xargs`
AC_ARG_WITH([components], [AS_HELP_STRING([--with-components="NAME..."],
    [build only these beside perf_event and perf_event_uncore (default: all)])])
AC_ARG_ENABLE([perf-event-uncore], [AS_HELP_STRING([--disable-perf-event-uncore], [leave out that component])])
AS_CASE([${with_components-yes}], [yes], [with_components=$all_components], [no], [with_components=])
wanted=" perf_event perf_event_uncore sysdetect `echo "$with_components" | tr , ' ' | xargs` "
for name in `echo "$with_components" | tr , ' '`; do
    AS_CASE([" $all_components "], [*" $name "*], [],
        [AC_MSG_ERROR([there is no component '$name': choose from $all_components])])
done
COMPONENTS=
for name in $all_components; do
    AS_CASE([$name=$enable_perf_event_uncore$wanted], [perf_event_uncore=no*], [],
        [*" $name "*], [COMPONENTS="$COMPONENTS $name"])
done
AC_SUBST([COMPONENTS])

# Tools

cross_prefix=
AS_IF([test -n "$host_alias" && test "$host_alias" != "$build_alias"], [
    cross_compiling=yes
    cross_prefix=$host_alias-
    TALLY_TOOL([CC], [gcc cc clang])
    AS_IF([test -z "$CC"], [AC_MSG_ERROR([no C compiler for $host_alias: install gcc-$host_alias, or set CC])])])
AC_PROG_CC

AC_ARG_VAR([AR], [archiver])
AC_ARG_VAR([OBJCOPY], [objcopy, which hides the static library's inner names])
TALLY_TOOL([AR], [ar], [`$CC -print-prog-name=ar`])
TALLY_TOOL([OBJCOPY], [objcopy], [`$CC -print-prog-name=objcopy`])
AS_IF([test -n "$STATIC_LIB" && ! $OBJCOPY --version >/dev/null 2>&1],
    [AC_MSG_ERROR([objcopy is missing: install binutils, or set OBJCOPY])])

AC_ARG_VAR([CXX], [C++ compiler, for tests only])
AC_ARG_VAR([MPICC], [MPI C compiler, for an example and its tests only])
AC_ARG_VAR([FC], [Fortran compiler, for papi.mod and its tests; FC=no leaves them out])
AC_ARG_VAR([FCFLAGS], [Fortran compiler flags])
TALLY_TOOL([CXX], [g++ c++ clang++])
TALLY_TOOL([MPICC], [mpicc])
TALLY_TOOL([FC], [gfortran flang ifx nvfortran])
: "${FCFLAGS=-g -O2}"
AS_IF([test "$FC" = no], [FC=], [
    printf '      end\n' >conftest.f90
    AS_IF([test -n "$FC" && $FC $FCFLAGS conftest.f90 -o conftest >&AS_MESSAGE_LOG_FD 2>&1], [], [
        FC=
        AC_MSG_WARN([no working Fortran compiler, which leaves out papi.mod but not the Fortran calls: install gfortran${cross_prefix:+-$host_alias}])])])

AC_ARG_VAR([PYTHON], [Python 3.9 or later, for the tests of the Python package only])
TALLY_TOOL([PYTHON], [python3])
PYTHON_INCLUDE=`"$PYTHON" -c 'import sys, sysconfig; sys.version_info < (3, 9) or print(sysconfig.get_path("include"))' 2>/dev/null`
echo '#include <Python.h>' >conftest.c
AS_IF([test -z "$cross_prefix" && $CC $CFLAGS -I"$PYTHON_INCLUDE" -c conftest.c >&AS_MESSAGE_LOG_FD 2>&1], [], [PYTHON_INCLUDE=])
AC_SUBST([PYTHON_INCLUDE])

# Libraries

AC_ARG_WITH([pfm-prefix], [AS_HELP_STRING([--with-pfm-prefix=DIR], [use the libpfm4 installed under DIR])])
AC_ARG_WITH([pfm-incdir], [AS_HELP_STRING([--with-pfm-incdir=DIR], [the folder that holds perfmon/])])
AC_ARG_WITH([pfm-libdir], [AS_HELP_STRING([--with-pfm-libdir=DIR], [the folder that holds libpfm])])
AS_IF([test -n "$with_pfm_prefix"], [
    : "${with_pfm_incdir:=$with_pfm_prefix/include}"
    for folder in "$with_pfm_prefix/lib" "$with_pfm_prefix/lib64" "$with_pfm_prefix"/lib/*-linux-*; do
        AS_IF([ls "$folder"/libpfm.* >/dev/null 2>&1], [: "${with_pfm_libdir:=$folder}"])
    done
    : "${with_pfm_libdir:=$with_pfm_prefix/lib}"])
AS_IF([test -n "$with_pfm_incdir"], [
    AS_IF([test -f "$with_pfm_incdir/perfmon/pfmlib.h"], [], [AC_MSG_ERROR([$with_pfm_incdir holds no perfmon/pfmlib.h])])
    CPPFLAGS="-isystem `cd "$with_pfm_incdir" && pwd` $CPPFLAGS"
    # A system folder named again would upset the compiler's own order.
    AS_IF([test "$with_pfm_incdir" -ef /usr/include], [CPPFLAGS=${CPPFLAGS#-isystem * }])])
PFM_LDFLAGS=
AS_IF([test -n "$with_pfm_libdir"], [
    AS_IF([ls "$with_pfm_libdir"/libpfm.* >/dev/null 2>&1], [], [AC_MSG_ERROR([$with_pfm_libdir holds no libpfm])])
    with_pfm_libdir=`cd "$with_pfm_libdir" && pwd`
    # The run path is only for what links libpfm4 itself: that folder may hold a PAPI too.
    PFM_LDFLAGS="-L$with_pfm_libdir${USE_RPATH:+ -Wl,-rpath,$with_pfm_libdir}"
    LDFLAGS="-L$with_pfm_libdir -Wl,-rpath-link,$with_pfm_libdir $LDFLAGS"])
AC_SUBST([PFM_LDFLAGS])

# Static commands need the static form of each library.
plain_LDFLAGS=$LDFLAGS
LDFLAGS="$LDFLAGS ${STATIC_TOOLS:+-static}"
AC_CHECK_HEADER([perfmon/pfmlib.h], [AC_CHECK_LIB([pfm], [pfm_get_os_event_encoding], [have_pfm=yes])])
AS_IF([test "$have_pfm" != yes],
    [AC_MSG_ERROR([libpfm4 is missing: install libpfm4-dev (libpfm-devel on Red Hat and SUSE), or give --with-pfm-prefix])])
TALLY_OPTIONAL([jansson], [jansson.h], [json_dumpf], [libjansson-dev (jansson-devel on Red Hat)],
    [--json and papi_report])
TALLY_OPTIONAL([expat], [expat.h], [XML_ParserCreate], [libexpat1-dev (expat-devel on Red Hat)],
    [papi_stat's XML event lists])
TALLY_OPTIONAL([dw], [elfutils/libdwfl.h], [dwfl_begin], [libdw-dev (elfutils-devel on Red Hat)], [papi_record])
LDFLAGS=$plain_LDFLAGS

# Makefiles that were written for PAPI link libpapi.a without -lpfm, so it takes in libpfm4's archive where there is one.
PFM_ARCHIVE=
AS_IF([test -n "$STATIC_LIB"], [
    AC_MSG_CHECKING([for a libpfm.a that can be part of a plug-in])
    for folder in `printf '%s\n' $LDFLAGS | sed -n 's/^-L//p'` `dirname "$($CC $CFLAGS -print-file-name=libpfm.a)"`; do
        AS_IF([ls "$folder"/libpfm.* >/dev/null 2>&1], [PFM_ARCHIVE=`cd "$folder" && pwd`/libpfm.a; break])
    done
    echo 'void *pfm_stdout, *pfm_stderr;' >conftest.c
    AS_IF([{ $OBJCOPY --redefine-sym stdout=pfm_stdout --redefine-sym stderr=pfm_stderr "$PFM_ARCHIVE" conftest.a &&
        $CC $CFLAGS $LDFLAGS -fPIC -shared -Wl,-Bsymbolic,-z,text,-u,pfm_initialize conftest.c conftest.a -o conftest.so
        } >&AS_MESSAGE_LOG_FD 2>&1], [], [PFM_ARCHIVE=])
    AC_MSG_RESULT([${PFM_ARCHIVE:-none: programs that link libpapi.a will need -lpfm}])])
AC_SUBST([PFM_ARCHIVE])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
