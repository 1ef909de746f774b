# The Python package as the tests and the benchmark import it, in obj/python. Users' copies are built by setup.py.
PYTHON_OBJECTS := $(if $(and $(PYTHON_INCLUDE),$(SHARED_LIB)),$(call objects,$(call sources,python/native/*.c)))
PYTHON_PACKAGE := $(if $(PYTHON_OBJECTS),obj/python/real/tally/_native.so)
PYTHON_SCRIPTED := $(if $(PYTHON_OBJECTS),obj/python/scripted/tally/_native.so)

$(PYTHON_OBJECTS): EXTRA_CPPFLAGS += -isystem $(PYTHON_INCLUDE) -DTALLY_PREFIX='"../../../.."' \
	-DTALLY_LIBDIR='"../../../../lib"'
link_python_files = mkdir -p $(@D) && ln -sf $(abspath $(wildcard $(srcdir)/python/tally/*.py)) $(@D)

obj/python/real/tally/_native.so: $(PYTHON_OBJECTS) obj/utils/leaves.a $(LIBPAPI) $(srcdir)/python/tally
	@$(link_python_files)
	$(LINK) -shared $(PYTHON_OBJECTS) obj/utils/leaves.a $(TEST_LIBS) -o $@

obj/python/scripted/tally/_native.so: $(PYTHON_OBJECTS) $(call objects,$(call sources,ctests/sim/kernel/*.c)) \
	obj/ctests/sim/libpapi.o obj/utils/leaves.a $(srcdir)/python/tally
	@$(link_python_files)
	$(LINK_INNER) -shared

export PYTHON
HOST_TESTS += $(srcdir)/ctests/python/package.sh
SLOW_TESTS += $(srcdir)/ctests/python/installs.sh
TEST_HELPERS += $(PYTHON_PACKAGE) $(PYTHON_SCRIPTED)

.PHONY: python-objects check-python
python-objects: $(PYTHON_OBJECTS)

RUFF_OPTIONS := --quiet --no-cache --config python/ruff.toml
check-python:
	cd $(srcdir) && $(call checkout_files,'*.py' '*.pyi') | xargs -0 ruff check $(RUFF_OPTIONS)
	cd $(srcdir) && $(call checkout_files,'*.py' '*.pyi') | xargs -0 ruff format --diff $(RUFF_OPTIONS)
	cd $(srcdir) && $(call checkout_files,'*.py' '*.pyi' ':!ctests') | xargs -0 mypy --strict --python-version 3.9 \
		--config-file python/pyproject.toml --cache-dir /dev/null --no-error-summary
