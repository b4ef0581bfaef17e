# libwarpbeat, for this machine and for others, and the packages that carry it. The Makefile includes this.
#
# The library holds its own copies of Jansson, KissFFT, SpeexDSP's resampler and libmd's SHA-256, built from their
# sources. So it needs nothing but the C library, and all of its memory can come from the game.

.PHONY: library windows dlls npm unity test-bindings

THIRD_PARTY ?= build/third-party
TARGET := native
FETCHED := $(THIRD_PARTY)/config/config.h
# Set it empty to build the plain C that other processors get.
SSE ?= $(findstring x86_64,$(shell $(CC) -dumpmachine))

JANSSON_SOURCES := $(patsubst %,jansson/src/%.c,dump error hashtable hashtable_seed load memory pack_unpack \
	strbuffer strconv utf value)
OTHER_THIRD_PARTY_SOURCES := kissfft/kiss_fft.c speexdsp/libspeexdsp/resample.c libmd/src/sha2.c
third_party_objects_of = $(patsubst %.c,$(BUILD)/third-party-objects/%.o,$(1))
JANSSON_CFLAGS := -isystem $(THIRD_PARTY)/config -isystem $(THIRD_PARTY)/jansson/src
THIRD_PARTY_CFLAGS := $(addprefix -isystem $(THIRD_PARTY)/,kissfft speexdsp/include/speex libmd/include) \
	-DOUTSIDE_SPEEX -DRANDOM_PREFIX=wb -DFLOATING_POINT -DRESAMPLE_FULL_SINC_TABLE $(if $(SSE),-DUSE_SIMD -DUSE_SSE)

BINDING_OBJECTS := $(call objects_of,$(call sources_in,bindings/library))
LIBRARY_OBJECTS := $(BINDING_OBJECTS) $(call objects_of,$(CORE_SOURCES)) \
	$(call third_party_objects_of,$(JANSSON_SOURCES) $(OTHER_THIRD_PARTY_SOURCES))
EMBEDDING_LIBRARIES := $(BUILD)/libwarpbeat.a $(BUILD)/libwarpbeat.so.1
NOTICES := $(BUILD)/THIRD-PARTY.txt

$(FETCHED): scripts/fetch-sources
	@scripts/fetch-sources $(THIRD_PARTY)

$(NOTICES): bindings/write-notices $(FETCHED)
	@mkdir -p $(@D) && $< $(THIRD_PARTY) $(TARGET) > $@.new && mv $@.new $@

$(BUILD)/third-party-objects/%.o: $(FETCHED)
	@mkdir -p $(@D)
	@echo "$(CC) $*.c"
	@$(CC) $(filter-out -W%,$(PROJECT_CFLAGS)) -w -DHAVE_CONFIG_H=1 $(JANSSON_CFLAGS) $(THIRD_PARTY_CFLAGS) \
		$(CPPFLAGS) $(CFLAGS) $(EXTRA_CFLAGS) -c $(THIRD_PARTY)/$*.c -o $@

$(BUILD)/third-party-objects/speexdsp/%.o: EXTRA_CFLAGS = \
	-Dcalloc=wb_host_allocate -Drealloc=wb_host_reallocate -Dfree=wb_host_free
$(BINDING_OBJECTS): $(FETCHED)
$(BUILD)/objects/bindings/library/%.o $(BUILD)/tidy/bindings/library/%.ok: EXTRA_CFLAGS = $(THIRD_PARTY_CFLAGS)

# This machine.

library: $(EMBEDDING_LIBRARIES) $(NOTICES) ## build libwarpbeat, which makes levels inside a game

$(BUILD)/objects/warpbeat.o: $(BUILD)/objects/bindings/library/warpbeat.names $(LIBRARY_OBJECTS)
	$(join_objects)

$(BUILD)/libwarpbeat.a: $(BUILD)/objects/warpbeat.o
	@rm -f $@ && $(AR) rcs $@ $^

$(BUILD)/libwarpbeat.so.1: $(BUILD)/objects/warpbeat.o
	@$(CC) $(LDFLAGS) -shared -Wl,-soname,$(@F) -Wl,--gc-sections $^ -o $@ -lm

$(BUILD)/tests/library/%_test: $(BUILD)/objects/tests/library/%_test.o $(BUILD)/libwarpbeat.a
	$(call link,cmocka)

# A build for another machine runs this same Makefile, with another compiler and in a folder of its own.
CROSS := $(AGAIN) CFLAGS=-O3 CPPFLAGS= LDFLAGS= PACKAGE_CFLAGS="$(JANSSON_CFLAGS) -Ilevel -Ibindings/library"

# Windows. GCC cannot align its stack for AVX there, so the assembler makes every vector move an unaligned one.

MINGW ?= x86_64-w64-mingw32
WINDOWS_CFLAGS := -D__USE_MINGW_ANSI_STDIO=1 -Wa,-muse-unaligned-vector-move
WINDOWS_PACKAGE := warpbeat-$(VERSION)-windows-x64
FOR_WINDOWS := $(CROSS) BUILD=$(BUILD)/windows TARGET=windows CC=$(MINGW)-gcc PLATFORM_CFLAGS="$(WINDOWS_CFLAGS)"

windows: $(FETCHED) ## both libraries as DLLs, in a zip in the build folder
	@$(INSTALL_PACKAGES) windows
	@+$(FOR_WINDOWS) dlls
	@bindings/windows/make-zip $(BUILD) $(WINDOWS_PACKAGE)

dlls: $(NOTICES) $(BUILD)/warpbeat.dll $(BUILD)/warpbeat-level.dll

WINDOWS_OBJECTS := $(call objects_of,$(call sources_in,bindings/windows))
$(BUILD)/warpbeat.dll: $(BUILD)/objects/bindings/library/warpbeat.names $(LIBRARY_OBJECTS) $(WINDOWS_OBJECTS)
$(BUILD)/warpbeat-level.dll: $(BUILD)/objects/level/warpbeat-level.names $(WINDOWS_OBJECTS) \
	$(call objects_of,$(LEVEL_LIBRARY_SOURCES)) $(call third_party_objects_of,$(JANSSON_SOURCES))

$(BUILD)/%.dll:
	@echo "link $@"
	@{ echo "LIBRARY $(@F)"; echo EXPORTS; cat $(filter %.names,$^); } > $(@:.dll=.def)
	@$(CC) -shared -static -s $(filter %.o,$^) $(@:.dll=.def) -Wl,--out-implib,$(@:.dll=.lib) -o $@

# WebAssembly. Emscripten turns the libraries' SSE into WebAssembly's own vector instructions.

# Every browser that has those has these other features too.
WASM_CFLAGS := -msimd128 -msse -mbulk-memory -mnontrapping-fptoint -msign-ext
FOR_THE_WEB := $(CROSS) BUILD=$(BUILD)/wasm TARGET=wasm CC=emcc SSE=yes PLATFORM_CFLAGS="$(WASM_CFLAGS)" GENERATOR_CFLAGS=-Oz
# There the generator is built for size, since it is much of the code and little of the time.
$(BUILD)/objects/generator/%.o: EXTRA_CFLAGS = $(GENERATOR_CFLAGS)

npm: $(FETCHED) ## the npm package, in the build folder
	@$(INSTALL_PACKAGES) npm
	@+$(AGAIN) node_modules
	@+$(FOR_THE_WEB) $(BUILD)/wasm/warpbeat.js $(BUILD)/wasm/THIRD-PARTY.txt
	@bindings/npm/make-package $(BUILD) $(VERSION)

WASM_EXPORTS = $$(grep -o 'wb_js_[a-z_]*' bindings/npm/entries.c | sed 's/.*/_&,/' | tr -d '\n')$\
	_warpbeat_listener_free,_warpbeat_free,_malloc,_free

# The module is given its bytes, so it needs none of Emscripten's own code for Node.js. Debian's Emscripten
# needs NODE_PATH where node is not Debian's.
$(BUILD)/warpbeat.js: $(BUILD)/objects/bindings/npm/entries.o $(LIBRARY_OBJECTS)
	@echo "link $@"
	@NODE_PATH=/usr/share/nodejs $(CC) $(CFLAGS) $(LDFLAGS) $(PLATFORM_CFLAGS) $^ -o $@ --no-entry -sMODULARIZE=1 -sEXPORT_ES6=1 \
		-sENVIRONMENT=web -sFILESYSTEM=0 -sDYNAMIC_EXECUTION=0 -sALLOW_MEMORY_GROWTH=1 -sABORTING_MALLOC=0 \
		-sALLOW_TABLE_GROWTH=1 -sTOTAL_STACK=1MB -sEXPORTED_FUNCTIONS=$(WASM_EXPORTS) \
		-sEXPORTED_RUNTIME_METHODS=addFunction

# Unity.

unity: windows ## the Unity package, with the libraries for this machine and for Windows, in the build folder
	@$(INSTALL_PACKAGES) build
	@+$(AGAIN) library
	@bindings/csharp/make-package $(BUILD) $(VERSION)

test-bindings: ## the library, the npm package, C# and the Windows build, each installed outside the checkout
	@$(INSTALL_PACKAGES) build viewer test bindings
	@+$(AGAIN) all library $(filter $(BUILD)/tests/library/%,$(TESTS))
	@+$(MAKE) --no-print-directory npm unity
	DOTNET=$$(scripts/find-dotnet) WARPBEAT_BUILD=$(BUILD) $(PYTHON) -m pytest tests/library tests/examples tests/bindings \
		'tests/test_units.py::test_unit[library_test]' $(PYTEST_FLAGS)
