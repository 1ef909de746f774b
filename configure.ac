AC_PREREQ([2.69])
AC_INIT([Tally], m4_esyscmd_s([sed -n 's/^#define TALLY_VERSION "\(.*\)"/\1/p' src/include/papi.h]))
AC_CONFIG_SRCDIR([src/include/papi.h])

AS_IF([test -n "$host_alias" && test "$host_alias" != "$build_alias"], [cross_compiling=yes])
AC_PROG_CC
AC_CHECK_TOOL([AR], [ar])
AC_CHECK_TOOL([OBJCOPY], [objcopy])
AC_CHECK_LIB([pfm], [pfm_get_os_event_encoding], [:], [AC_MSG_ERROR([libpfm4 is missing: install libpfm4-dev])])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
