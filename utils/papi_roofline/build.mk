obj/utils/papi_roofline/kernels.o: LATE_CFLAGS += -O2 -ffp-contract=fast -fno-sanitize=all -fno-profile-arcs
