TEST_HELPERS += $(patsubst %,obj/ctests/sim/bin/papi_%,command_line decode doctor hardware_avail)
