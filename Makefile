# One non-recursive Makefile. `make help` lists the targets.

BUILD ?= build
CFLAGS ?= -O3 -g
PYTHON ?= /usr/bin/python3
PORT ?= 8080

# Contraction is off so that every compiler and processor rounds the generator's sums alike.
PROJECT_CFLAGS := -std=c11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -I. -pthread -fPIC -fno-semantic-interposition \
	-ffp-contract=off -fno-math-errno -fno-trapping-math -Wall -Wextra -Wshadow -Wstrict-prototypes -Wvla
CORE_PACKAGES := jansson nettle libpng sndfile ogg vorbis vorbisfile vorbisenc libmpg123 soxr fftw3f
SERVER_PACKAGES := sqlite3 libmicrohttpd zlib
VIEWER_PACKAGES := sdl2 epoxy freetype2

cflags_of = $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(1) 2>/dev/null))
libraries_of = $(shell pkg-config --libs $(1)) -lm -pthread
sources_in = $(sort $(wildcard $(addsuffix /*.c,$(1)) $(addsuffix /*/*.c,$(1))))
objects_of = $(patsubst %.c,$(BUILD)/objects/%.o,$(1))

CORE_SOURCES := $(filter-out analyzer/training/%,$(call sources_in,base level analyzer generator))
SOURCES := $(CORE_SOURCES)
PACKAGE_CFLAGS := $(call cflags_of,$(CORE_PACKAGES))

$(BUILD)/objects/%.o: %.c Makefile
	@mkdir -p $(@D)
	$(CC) $(PROJECT_CFLAGS) $(PACKAGE_CFLAGS) $(CPPFLAGS) $(CFLAGS) $(EXTRA_CFLAGS) -MMD -MP -c $< -o $@
	@sed -n 's|^WB_EMBED(.*"\(.*\)");|$@: \1\n\1:|p' $< >> $(@:.o=.d)

$(BUILD)/objects/analyzer/model/dense.o: EXTRA_CFLAGS = -ffp-contract=fast

$(BUILD)/libcore.a: $(call objects_of,$(CORE_SOURCES))
	rm -f $@ && $(AR) rcs $@ $^

$(BUILD)/libwarpbeat-training.so: $(call objects_of,analyzer/training/bridge.c $(CORE_SOURCES))
	$(CC) -shared $(LDFLAGS) $^ -o $@.new $(call libraries_of,$(CORE_PACKAGES)) && mv $@.new $@

/tmp/an: /tmp/an.c $(BUILD)/libcore.a
	$(CC) -I. $^ -o $@ $(call libraries_of,$(CORE_PACKAGES))

-include $(patsubst %.c,$(BUILD)/objects/%.d,$(SOURCES))
