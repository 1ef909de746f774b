HOST_TESTS += $(srcdir)/ctests/manual/manual.sh
SLOW_TESTS += $(srcdir)/ctests/manual/tutorial.sh
