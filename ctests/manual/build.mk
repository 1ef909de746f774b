HOST_TESTS += $(srcdir)/ctests/manual/manual.sh
