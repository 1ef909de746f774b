papi_stat_OBJECTS = obj/utils/metrics/readable.o obj/src/regions/launch.o
papi_stat_LIBS = $(if $(HAVE_EXPAT),-lexpat)
