# In strict C, 32-bit x86 widens each scalar beyond what a vector takes.
obj/utils/papi_roofline/kernels.o: LATE_CFLAGS += -std=gnu11 -O2 -ffp-contract=fast -fno-sanitize=all -fno-profile-arcs
