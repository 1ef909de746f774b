papi_stat_OBJECTS = $(METRICS_OBJECTS) obj/src/regions/launch.o obj/embedded/utils/papi_stat/groups.txt.o
papi_stat_LIBS = $(if $(HAVE_EXPAT),-lexpat)
