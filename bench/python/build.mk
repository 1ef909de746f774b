# What Python adds to a region's begin and end.
BENCHMARKS += obj/bench/python/calls.so

obj/bench/python/calls.so: obj/bench/python/calls.o $(LIBPAPI)
	$(LINK) -shared $< $(TEST_LIBS) -o $@

.PHONY: bench-python
bench-host: $(if $(PYTHON_PACKAGE),bench-python)
bench-python: $(PYTHON_PACKAGE) obj/bench/python/calls.so
	@PAPI_OUTPUT_DIRECTORY=obj/bench/python PYTHONPATH=obj/python/real $(PYTHON) -B $(srcdir)/bench/python/regions.py \
		obj/bench/python/calls.so
	@rm -r obj/bench/python/papi_hl_output
