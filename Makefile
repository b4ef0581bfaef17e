# One non-recursive Makefile. `make help` lists the targets.

BUILD ?= build
CFLAGS ?= -O3 -g
PYTHON ?= /usr/bin/python3
PORT ?= 8080
DATA ?= warpbeat-data
TRACK ?= samples/slipstream.ogg
VERSION := $(shell sed -n 's/.*WB_VERSION "\(.*\)"/\1/p' base/version.h)
JOBS := $(shell getconf _NPROCESSORS_ONLN)

PLATFORM_CFLAGS := -pthread -fPIC -fno-semantic-interposition
# Contraction is off, but for dense.c below, so that every compiler and processor rounds sums alike.
PROJECT_CFLAGS := -std=c11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -I. $(PLATFORM_CFLAGS) \
	-ffp-contract=off -fno-math-errno -fno-trapping-math -Wall -Wextra -Wshadow -Wstrict-prototypes -Wvla
CORE_PACKAGES := jansson
HOST_PACKAGES := nettle libpng sndfile flac ogg vorbis vorbisfile vorbisenc libmpg123 soxr fftw3f libebur128 lua5.4
SERVICE_PACKAGES := libutf8proc expat libcurl sqlite3 libpq libmicrohttpd zlib libzip
VIEWER_PACKAGES := libcurl libmicrohttpd sdl2 epoxy freetype2 fontconfig harfbuzz raqm ode glib-2.0 sqlite3 libutf8proc
HAS_VIEWER := $(shell pkg-config --exists $(VIEWER_PACKAGES) cglm 2>/dev/null && echo yes)

cflags_of = $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(1) 2>/dev/null))
libraries_of = -Wl,--as-needed $(shell pkg-config --libs $(1)) -lm -pthread
sources_in = $(sort $(shell find $(1) -name "*.c"))
objects_of = $(patsubst %.c,$(BUILD)/objects/%.o,$(1))

CORE_SOURCES := $(call sources_in,base level rules analyzer generator pipeline)
HOST_SOURCES := $(call sources_in,host)
LEVEL_LIBRARY_SOURCES := $(addprefix level/,model.c loader.c load.c load_spawns.c notes.c query.c cursor.c path.c route.c grid.c) \
	base/arena.c base/error.c base/json_read.c bindings/level/memory.c
SHARED_CLI_SOURCES := cli/program.c cli/help.c cli/output.c
CHILD_SOURCES := $(call sources_in,http/jobs/child)
MAIN_SOURCES := $(wildcard cli/*.c) $(CHILD_SOURCES)
SERVICE_SOURCES := $(filter-out $(CHILD_SOURCES),$(call sources_in,store http cli/service))
VIEWER_SOURCES := $(call sources_in,viewer)
TEST_SOURCES := $(wildcard tests/*/*_test.c)
FUZZ_SOURCES := $(wildcard tests/fuzz/*_fuzz.c)
SOURCES := $(CORE_SOURCES) $(HOST_SOURCES) $(MAIN_SOURCES) $(SERVICE_SOURCES) $(VIEWER_SOURCES) \
	$(call sources_in,bindings scripts tests bench examples)
TESTS := $(patsubst %.c,$(BUILD)/%,$(TEST_SOURCES))
PACKAGE_CFLAGS := $(call cflags_of,$(CORE_PACKAGES) $(HOST_PACKAGES) $(SERVICE_PACKAGES) $(if $(HAS_VIEWER),$(VIEWER_PACKAGES))) \
	-Ilevel -Ibindings/library
INSTALL_PACKAGES := scripts/install-packages
AGAIN := $(MAKE) --no-print-directory $(if $(findstring jobserver,$(MAKEFLAGS)),,-j$(JOBS))

.PHONY: all run test test-programs test-cluster test-training sanitize sanitize-threads lint format fuzz fuzzers bench eval train sample recipe-reference look-reference clean help
.SECONDARY:

PROGRAMS := $(BUILD)/warpbeat $(BUILD)/warpbeat-service $(if $(HAS_VIEWER),$(BUILD)/warpbeat-view)
CORE_AND_HOST := $(BUILD)/libhost.a $(BUILD)/libcore.a
LIBRARIES := $(BUILD)/libwarpbeat-level.a $(BUILD)/libwarpbeat-level.so.1

all: $(PROGRAMS) $(LIBRARIES) ## build the programs and the level library

run: ## install, build, and serve the sample or TRACK=song.mp3 on PORT
	@$(INSTALL_PACKAGES) build viewer
	@+$(AGAIN) all
	@exec $(BUILD)/warpbeat serve --data "$(DATA)" --port $(PORT) -- "$$(echo "$$TRACK" | sed "s|^~/|$$HOME/|")"
run: export TRACK := $(value TRACK)

test: ## install, build, and run every test
	@$(INSTALL_PACKAGES) build viewer test
	@+$(AGAIN) test-programs node_modules
	WARPBEAT_BUILD=$(BUILD) $(PYTHON) -m pytest $(PYTEST_FLAGS)

test-programs: all library $(TESTS) $(BUILD)/recipe-reference $(BUILD)/look-reference

test-cluster: ## the service's tests on PostgreSQL and S3, and with their failures
	@$(INSTALL_PACKAGES) build viewer test cluster
	@+$(AGAIN) all
	WEED=$$(scripts/find-seaweedfs) WARPBEAT_STORE=cluster WARPBEAT_BUILD=$(BUILD) \
		$(PYTHON) -m pytest tests/http tests/cluster $(PYTEST_FLAGS)

# Only the studio's tests and linters need these.
node_modules: package.json package-lock.json
	@command -v npm >/dev/null || $(INSTALL_PACKAGES) node
	npm ci --no-audit --no-fund --loglevel=error
	@touch $@

SANITIZERS := -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
TESTED ?= test
sanitize: ## the tests under ASan and UBSan; TESTED=test-cluster for those
	+$(MAKE) $(TESTED) BUILD=$(BUILD)/sanitized CFLAGS="-O2 -g -fno-omit-frame-pointer $(SANITIZERS)" LDFLAGS="$(SANITIZERS)"

sanitize-threads: ## the tests that use threads, under ThreadSanitizer
	@$(INSTALL_PACKAGES) build viewer test
	@+$(AGAIN) test-programs BUILD=$(BUILD)/sanitized-threads CFLAGS="-O2 -g -fsanitize=thread" LDFLAGS=-fsanitize=thread
	PYTHON=$(PYTHON) tests/threads/check $(BUILD)/sanitized-threads $(PYTEST_FLAGS)

C_FILES = $(SOURCES) $(wildcard $(addsuffix *.h,$(sort $(dir $(SOURCES)))))
lint: ## format, static analysis, and warnings as errors under gcc and clang
	@$(INSTALL_PACKAGES) build viewer test lint
	@clang-format --dry-run -Werror $(C_FILES)
	@+$(AGAIN) lint-c node_modules
	npm run --silent lint
	scripts/lint-python
	scripts/lint-csharp

.PHONY: lint-c objects
lint-c: $(patsubst %.c,$(BUILD)/tidy/%.ok,$(SOURCES))
	@+$(MAKE) objects BUILD=$(BUILD)/gcc CC=gcc CFLAGS="-O2 -Werror"
	@+$(MAKE) objects BUILD=$(BUILD)/clang CC=clang CFLAGS="-O1 -Werror -Wcomma"
objects: $(call objects_of,$(SOURCES))

$(BUILD)/tidy/%.ok: %.c $(BUILD)/objects/%.o .clang-tidy
	@mkdir -p $(@D)
	@echo "tidy $<"; clang-tidy --quiet $< -- $(PROJECT_CFLAGS) $(PACKAGE_CFLAGS) $(EXTRA_CFLAGS) 2>/dev/null && touch $@

format: node_modules ## lay out the C, Python, JavaScript and C# sources
	@npm run --silent format
	@clang-format -i $(C_FILES)
	scripts/lint-python --format
	scripts/lint-csharp --format

# The end of an empty list is a null pointer plus 0, which only clang reports and C2y allows.
FUZZ_CFLAGS := -O1 -g -fsanitize=fuzzer-no-link $(SANITIZERS) -fno-sanitize=pointer-overflow
FUZZ_SECONDS ?= 30
fuzz: ## fuzz each parser for FUZZ_SECONDS; 0 replays what is known
	@$(INSTALL_PACKAGES) build viewer lint
	@+$(AGAIN) fuzzers BUILD=$(BUILD)/fuzz CC=clang CFLAGS="$(FUZZ_CFLAGS)" LDFLAGS="$(SANITIZERS)"
	scripts/fuzz $(BUILD)/fuzz $(FUZZ_SECONDS)
fuzzers: $(patsubst %.c,$(BUILD)/%,$(FUZZ_SOURCES))

bench: ## time the analyzer, the viewer, its library, the service, the studio, the workers and the bindings; ONLY=analyzer picks one
	@$(INSTALL_PACKAGES) build viewer test cluster bench
	@+$(AGAIN) all $(BUILD)/bench/stages node_modules
	@+$(if $(filter bindings,$(or $(ONLY),bindings)),$(INSTALL_PACKAGES) bindings && $(MAKE) --no-print-directory npm unity)
	WEED=$$(scripts/find-seaweedfs) WARPBEAT_BUILD=$(BUILD) $(PYTHON) -m bench --build $(BUILD) $(ONLY)

eval: all ## score the analysis against the labelled recordings under CORPUS=folder
	$(PYTHON) -m bench.accuracy --build $(BUILD) "$(CORPUS)"

TRAINING_PYTHON ?= python3
train: ## train the listening model from the archives in MIDI=folder
	@$(INSTALL_PACKAGES) build train
	@+$(AGAIN) $(BUILD)/libwarpbeat-training.so
	OMP_NUM_THREADS=1 MALLOC_TRIM_THRESHOLD_=1000000000 MALLOC_MMAP_THRESHOLD_=1000000000 \
		$(TRAINING_PYTHON) -m analyzer.training "$(MIDI)" $(TRAIN_FLAGS)

test-training: ## a whole run of make train, at a small size and on made-up material
	@$(INSTALL_PACKAGES) build viewer test train
	TRAINING_PYTHON=$$(scripts/python-tools)/bin/python WARPBEAT_BUILD=$(BUILD) $(PYTHON) -m pytest tests/training $(PYTEST_FLAGS)

sample: ## write the sample's MIDI, and render its Ogg from that
	@$(INSTALL_PACKAGES) sample
	$(PYTHON) samples/compose.py samples/slipstream.mid
	$(PYTHON) samples/render.py samples/slipstream.mid samples/slipstream.ogg

recipe-reference: $(BUILD)/recipe-reference ## write the recipe's schema and its page of the manual from the tables of fields
	$< schema > schemas/recipe.schema.json
	$< page > docs/recipe-keys.md

look-reference: $(BUILD)/look-reference ## the same for looks, from their tables of keys
	$< schema > schemas/look.schema.json
	$< page > docs/look-keys.md

clean: ## remove what was built
	rm -rf $(BUILD)

help:
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' Makefile bindings/rules.mk packaging/rules.mk | expand -t 18

$(BUILD)/objects/%.o: %.c
	@mkdir -p $(@D)
	@echo "$(CC) $<"
	@$(CC) $(PROJECT_CFLAGS) $(PACKAGE_CFLAGS) $(CPPFLAGS) $(CFLAGS) $(EXTRA_CFLAGS) -MMD -MP -c $< -o $@
	@sed -n 's|^WB_EMBED(.*"\(.*\)");|$@: \1\n\1:|p' $< >> $(@:.o=.d)

$(BUILD)/objects/analyzer/model/dense.o: EXTRA_CFLAGS = -ffp-contract=fast

$(BUILD)/libcore.a: $(call objects_of,$(CORE_SOURCES))
	@rm -f $@ && $(AR) rcs $@ $^

$(BUILD)/libhost.a: $(call objects_of,$(HOST_SOURCES))
	@rm -f $@ && $(AR) rcs $@ $^

# The functions that a public header declares.
$(BUILD)/objects/%.names: %.h
	@mkdir -p $(@D)
	@sed -nE '/^(static|typedef)/d; s/^[a-z].*[ *]((wb|warpbeat)_[a-z0-9_]*)\(.*/\1/p' $< > $@

# Makes one object in which only those are global, so that nothing clashes with a game's own names.
join_objects = @$(LD) -r $(filter %.o,$^) -o $@.all && objcopy --keep-global-symbols=$< $@.all $@

$(BUILD)/objects/warpbeat-level.o: $(BUILD)/objects/level/warpbeat-level.names $(call objects_of,$(LEVEL_LIBRARY_SOURCES))
	$(join_objects)

$(BUILD)/libwarpbeat-level.a: $(BUILD)/objects/warpbeat-level.o
	@rm -f $@ && $(AR) rcs $@ $^

$(BUILD)/libwarpbeat-level.so.1: $(BUILD)/objects/warpbeat-level.o
	@$(CC) $(LDFLAGS) -shared -Wl,-soname,$(@F) $^ -o $@ $(call libraries_of,jansson)

$(BUILD)/libviewer.a: $(call objects_of,$(filter-out viewer/main.c,$(VIEWER_SOURCES))) $(BUILD)/objects/inspector-assets.o
	@rm -f $@ && $(AR) rcs $@ $^

# A running program keeps its file, so the new one takes its name only when it is whole.
# The host calls the core, and the core calls back for memory and threads, so the archives are one group.
link = @mkdir -p $(@D); echo "link $@"; $(CC) $(LDFLAGS) $(2) -Wl,--start-group $^ -Wl,--end-group -o $@.new \
	$(call libraries_of,$(CORE_PACKAGES) $(HOST_PACKAGES) $(1)) && mv $@.new $@

ASSETS := $(sort $(wildcard schemas/*.json studio/*.* studio/*/*.*)) samples/slipstream.ogg
INSPECTOR_ASSETS := $(sort $(wildcard viewer/inspect/page/*.*)) \
	$(addprefix studio/,icon.svg style/base.css core/dom.js core/dialogs.js core/format.js)
embed = @mkdir -p $(@D); scripts/embed-assets $(1) | $(CC) $(PROJECT_CFLAGS) $(CPPFLAGS) $(CFLAGS) -x c -c - -o $@

$(BUILD)/objects/assets.o: scripts/embed-assets host/net/assets.h $(ASSETS) $(sort $(dir $(ASSETS)))
	$(call embed,$(ASSETS))

$(BUILD)/objects/inspector-assets.o: scripts/embed-assets host/net/assets.h $(INSPECTOR_ASSETS) viewer/inspect/page/
	$(call embed,$(INSPECTOR_ASSETS))

$(BUILD)/warpbeat: $(call objects_of,$(MAIN_SOURCES)) $(CORE_AND_HOST)
	$(call link,zlib)

$(BUILD)/warpbeat-service: $(call objects_of,$(SERVICE_SOURCES) $(SHARED_CLI_SOURCES)) $(BUILD)/objects/assets.o $(CORE_AND_HOST)
	$(call link,$(SERVICE_PACKAGES))

$(BUILD)/warpbeat-view: $(BUILD)/objects/viewer/main.o $(BUILD)/libviewer.a $(CORE_AND_HOST)
	$(call link,$(VIEWER_PACKAGES))

$(BUILD)/tests/viewer/%_test: $(BUILD)/objects/tests/viewer/%_test.o $(BUILD)/libviewer.a $(CORE_AND_HOST)
	$(call link,cmocka $(VIEWER_PACKAGES))

$(BUILD)/tests/%_test: $(BUILD)/objects/tests/%_test.o $(CORE_AND_HOST)
	$(call link,cmocka)

# The readers of looks and shaders need none of the viewer's libraries.
LOOK_OBJECTS := $(call objects_of,$(call sources_in,viewer/formula viewer/look) viewer/simulation/particles.c)
$(BUILD)/tests/fuzz/look_fuzz $(BUILD)/tests/fuzz/particles_fuzz: $(LOOK_OBJECTS)
$(BUILD)/tests/fuzz/shader_fuzz: $(call objects_of,$(wildcard viewer/look/shader_file*.c))

$(BUILD)/tests/fuzz/m3u_fuzz: $(BUILD)/objects/viewer/library/m3u.o

$(BUILD)/tests/%_fuzz: $(BUILD)/objects/tests/%_fuzz.o $(CORE_AND_HOST)
	$(call link,glib-2.0,-fsanitize=fuzzer)

$(BUILD)/recipe-reference: $(call objects_of,$(call sources_in,scripts/recipe_reference)) $(CORE_AND_HOST)
	$(call link)

$(BUILD)/look-reference: $(call objects_of,$(call sources_in,scripts/look_reference)) $(LOOK_OBJECTS) $(CORE_AND_HOST)
	$(call link)

$(BUILD)/bench/live: $(BUILD)/objects/bench/live.o $(BUILD)/libviewer.a $(CORE_AND_HOST)
	$(call link)

$(BUILD)/bench/%: $(BUILD)/objects/bench/%.o $(CORE_AND_HOST)
	$(call link)

$(BUILD)/libwarpbeat-training.so: $(call objects_of,scripts/training_bridge.c $(filter base/% analyzer/%,$(CORE_SOURCES))) $(BUILD)/libhost.a
	$(call link,,-shared)

include bindings/rules.mk packaging/rules.mk
-include $(patsubst %.c,$(BUILD)/objects/%.d,$(SOURCES))
