# The README's commands. CMake does the work, in build/.

BUILD ?= build
CMAKE_FLAGS ?=
VICINAL_DATA ?= $(BUILD)/data
PREFIX ?= /usr/local
DURATION ?= 300
WITH_MPI ?= OFF
JOBS ?= $(shell getconf _NPROCESSORS_ONLN 2>/dev/null || echo 1)

TOOL_PACKAGES = cmake gcc g++ libc6-dev libassimp-dev libb64-dev libcsv-dev libdraco-dev libexpat1-dev libjansson-dev \
    libmeshoptimizer-dev libspng-dev libunistring-dev libzip-dev zlib1g-dev
TEST_PACKAGES = $(TOOL_PACKAGES) pkg-config libcmocka-dev libbullet-dev
MPI_PACKAGES = libopenmpi-dev libtrilinos-zoltan-dev openmpi-bin
DATA_PACKAGES = assimp-testmodels bedtools-test freedoom glmark2-data libcgal-demo libtimezonemap-data occt-misc

FUZZ_FLAGS = -O1 -gline-tables-only -fno-omit-frame-pointer -fno-sanitize-recover=all \
    -fsanitize=address,undefined,float-cast-overflow,fuzzer-no-link

WITH_IFC = PATH="$(abspath $(BUILD))/ifcopenshell/bin:$$PATH"

MAKEFLAGS += --no-print-directory
.PHONY: all demo test-packages test test-long test-ports test-compiles test-data fuzz bench clean
.NOTPARALLEL:

all:
	@scripts/need-packages.sh $(TOOL_PACKAGES) $(if $(filter ON,$(WITH_MPI)),$(MPI_PACKAGES))
	cmake -S . -B $(BUILD) -DVICINAL_MPI=$(WITH_MPI) $(CMAKE_FLAGS) -DVICINAL_TOOL=ON -DVICINAL_EXAMPLES=OFF -DVICINAL_TESTS=OFF
	cmake --build $(BUILD) --parallel $(JOBS)

demo: all
	$(BUILD)/vicinal demo --picture demo.png

.PHONY: install package test-install
install: all
	DESTDIR="$(DESTDIR)" cmake --install $(BUILD) --prefix "$(PREFIX)"

package: all
	@scripts/need-packages.sh dpkg-dev file
	cd $(BUILD) && cpack --config CPackSourceConfig.cmake && cpack --config CPackConfig.cmake

test-install: package
	@scripts/need-packages.sh $(TEST_PACKAGES) git mandoc ninja-build
	JOBS=$(JOBS) tests/install/test_routes.sh $(BUILD)

test-packages:
	@scripts/need-packages.sh $(TEST_PACKAGES)

test: test-packages
	cmake -S . -B $(BUILD) -DVICINAL_MPI=OFF $(CMAKE_FLAGS) -DVICINAL_TOOL=ON -DVICINAL_EXAMPLES=ON -DVICINAL_TESTS=ON
	cmake --build $(BUILD) --parallel $(JOBS)
	ctest --test-dir $(BUILD) --parallel $(JOBS) --output-on-failure --no-tests=error

# vicinal::mpi on 1, 2, 3 and 8 ranks of this machine. It shares the core library that `test` builds.
.PHONY: mpi-packages test-mpi
mpi-packages:
	@scripts/need-packages.sh cmake gcc g++ libc6-dev pkg-config libcmocka-dev $(MPI_PACKAGES)

test-mpi: mpi-packages
	cmake -S . -B $(BUILD) $(CMAKE_FLAGS) -DVICINAL_MPI=ON -DVICINAL_TOOL=OFF -DVICINAL_EXAMPLES=ON -DVICINAL_TESTS=ON
	cmake --build $(BUILD) --parallel $(JOBS) --target mpi_tests
	ctest --test-dir $(BUILD) --parallel $(JOBS) --output-on-failure --no-tests=error --tests-regex '^mpi_'

# Ten million random operations on each structure that can change, against brute force.
test-long: test-packages
	cmake -S . -B $(BUILD) $(CMAKE_FLAGS) -DVICINAL_TESTS=ON
	cmake --build $(BUILD) --parallel $(JOBS) --target run_long_tests

# Five builds, of which three run in emulators.
test-ports:
	JOBS=$(JOBS) scripts/test-ports.sh $(BUILD)/ports $(PLATFORMS)

test-compiles:
	JOBS=$(JOBS) scripts/check-compiles.sh $(BUILD)/compiles $(PLATFORMS)

# Slower, and it downloads its models, so it is no part of `test`.
test-data:
	@scripts/need-packages.sh $(TEST_PACKAGES) bedtools gltfpack libfcl-dev python3
	cmake -S . -B $(BUILD) $(CMAKE_FLAGS) -DVICINAL_TOOL=ON -DVICINAL_EXAMPLES=ON -DVICINAL_TESTS=ON
	cmake --build $(BUILD) --parallel $(JOBS) --target vicinal_tool fcl_gaps arm_against_fcl test_examples_rigid_bodies
	VICINAL_DATA=$(VICINAL_DATA) scripts/fetch-data.sh $(DATA_PACKAGES)
	scripts/need-ifcconvert.sh $(BUILD)/ifcopenshell >/dev/null
	$(WITH_IFC) python3 -B tests/cli/real_data/check_models.py $(BUILD)/vicinal $(VICINAL_DATA)
	$(WITH_IFC) python3 -B tests/cli/real_data/check_clashes.py $(BUILD)/vicinal $(BUILD)/tests/cli/fcl_gaps $(VICINAL_DATA)
	python3 -B tests/cli/real_data/check_indexes.py $(BUILD)/vicinal $(VICINAL_DATA)
	python3 -B tests/cli/real_data/check_portals.py $(BUILD)/vicinal $(VICINAL_DATA)
	$(BUILD)/tests/examples/arm_against_fcl
	$(BUILD)/tests/examples/test_examples_rigid_bodies $(VICINAL_DATA)/usr/share/glmark2/models/bunny.obj

# `make fuzz DURATION=60 HARNESS=ply` runs one harness of tests/fuzz for a minute. Without a name, it runs them all.
fuzz:
	@scripts/need-packages.sh $(TEST_PACKAGES) clang libclang-rt-dev llvm
	CC=clang CXX=clang++ cmake -S . -B $(BUILD)-fuzz $(CMAKE_FLAGS) -DCMAKE_BUILD_TYPE=None \
	    -DCMAKE_C_FLAGS="$(FUZZ_FLAGS)" -DCMAKE_CXX_FLAGS="$(FUZZ_FLAGS)" \
	    -DVICINAL_TOOL=ON -DVICINAL_TESTS=ON -DVICINAL_FUZZ=ON
	cmake --build $(BUILD)-fuzz --parallel $(JOBS) --target fuzzers
	tests/fuzz/run.sh $(BUILD)-fuzz $(DURATION) $(HARNESS)

bench:
	bench/run.sh $(SUITE)

# For bench/run.sh, whose tool suite builds the tool.
.PHONY: list-tool-packages
list-tool-packages:
	@echo $(TOOL_PACKAGES)

.PHONY: python test-python
PYTHON_PEERS ?=
NEED_PYTHON = scripts/need-python.sh $(BUILD)/python-env $(PYTHON_PEERS)
PYTHON_SITE = $(abspath $(BUILD))/python-site

# The package as pip would install it, in $(PYTHON_SITE), but on the library that is built already.
python:
	@scripts/need-packages.sh cmake gcc g++ libc6-dev
	python=$$($(NEED_PYTHON)) && cmake -S . -B $(BUILD) $(CMAKE_FLAGS) -DVICINAL_PYTHON=ON -DPython_EXECUTABLE="$$python"
	cmake --build $(BUILD) --parallel $(JOBS) --target vicinal_python
	rm -rf "$(PYTHON_SITE)"
	cmake --install $(BUILD) --component python --prefix "$(PYTHON_SITE)" >/dev/null

test-python: export PYTHONPATH = $(PYTHON_SITE)
test-python: export PYTHONPYCACHEPREFIX = $(abspath $(BUILD))/python-cache
test-python: export HYPOTHESIS_STORAGE_DIRECTORY = $(BUILD)/python-cache/hypothesis
test-python: python
	"$$($(NEED_PYTHON))" -m pytest --quiet -o cache_dir=$(BUILD)/python-cache/pytest

.PHONY: web playground test-web
PORT ?= 8000
WEB_PACKAGES = binaryen cmake clang lld llvm wasi-libc libclang-rt-dev-wasm32 npm
WEB_BIN = web/node_modules/.bin
# Compiled inside web/, where Node finds their packages.
WEB_SCRIPTS = web/build

web:
	@scripts/need-packages.sh $(WEB_PACKAGES)
	@$(MAKE) --silent web/node_modules
	cmake -S . -B $(BUILD)/wasm $(CMAKE_FLAGS) --toolchain cmake/toolchains/wasm32-wasi.cmake \
		-DCMAKE_BUILD_TYPE=MinSizeRel -DVICINAL_SIMD128_ONLY=ON -DVICINAL_WEB=ON
	cmake --build $(BUILD)/wasm --parallel $(JOBS) --target physics playground reader whole_library
	rm -rf $(BUILD)/web $(WEB_SCRIPTS)
	$(WEB_BIN)/tsc --project web/page --outDir $(BUILD)/web
	$(WEB_BIN)/tsc --project web --outDir $(WEB_SCRIPTS)
	node $(WEB_SCRIPTS)/tools/assemble.js web $(BUILD)/wasm/web $(BUILD)/web

web/node_modules: web/package-lock.json
	cd web && npm ci --no-audit --no-fund

playground: web
	node $(WEB_SCRIPTS)/tools/serve.js $(BUILD)/web $(PORT)

test-web: web
	@scripts/need-packages.sh chromium
	cd web && node_modules/.bin/biome ci --error-on-warnings
	VICINAL_BUILD=$(BUILD) node --test-reporter=spec $(WEB_SCRIPTS)/test/all.js

.PHONY: docs serve-docs
DOCS_BIN = $(abspath $(BUILD))/docs-env/bin

# The manual, the references and the playground as one site, in $(BUILD)/docs. A broken link fails it.
docs: export VICINAL_BUILD = $(abspath $(BUILD))
docs: export PYTHONDONTWRITEBYTECODE = 1
docs: web
	@scripts/need-conda.sh $(BUILD)/docs-env doxygen=1.18 mkdocs=1.6 mkdocs-material=9.7 mkdocstrings-python=2 ruff=0.16
	rm -rf $(BUILD)/doxygen
	"$(DOCS_BIN)/doxygen" docs/site/Doxyfile
	NO_MKDOCS_2_WARNING=1 "$(DOCS_BIN)/mkdocs" build --config-file docs/site/mkdocs.yml --site-dir "$(VICINAL_BUILD)/docs"

serve-docs: docs
	"$(DOCS_BIN)/python" -m http.server --bind 127.0.0.1 --directory $(BUILD)/docs $(PORT)

clean:
	rm -rf $(BUILD) $(BUILD)-fuzz demo.png $(WEB_SCRIPTS) web/node_modules
