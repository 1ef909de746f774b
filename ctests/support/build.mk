TEST_HELPERS += obj/ctests/support/bin/kernel_can

obj/ctests/support/bin/kernel_can: obj/ctests/support/bin/kernel_can.o obj/ctests/support/abilities.o
	$(LINK) $^ -o $@
