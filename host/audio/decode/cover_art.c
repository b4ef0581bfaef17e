#include "host/audio/decode/cover_art.h"

#include <FLAC/metadata.h>
#include <string.h>
#include <sys/stat.h>

#include "host/audio/decode/decoder.h"
#include "host/audio/decode/tags/other_tags.h"

enum { SEARCH_BLOCK_SIZE = 1 << 16 };

static bool flac_has_picture(const char *path) {
    const FLAC__StreamMetadata_Picture_Type any_type = (FLAC__StreamMetadata_Picture_Type)-1;
    FLAC__StreamMetadata *picture = NULL;
    if (!FLAC__metadata_get_picture(path, &picture, any_type, NULL, NULL, UINT32_MAX, UINT32_MAX, UINT32_MAX,
                                    UINT32_MAX))
        return false;
    FLAC__metadata_object_delete(picture);
    return true;
}

static bool vorbis_has_picture(const wb_container *container) {
    wb_error ignored;
    wb_decoder *decoder = wb_open_vorbis(container, &ignored);
    if (!decoder)
        return false;
    bool has_picture = decoder->tags.has_picture;
    decoder->close(decoder);
    return has_picture;
}

/* Only ffmpeg reads MP4 for us, so this looks for the name of the picture's box anywhere in the file. Sound
 * that spells it by chance costs no more than a run of ffmpeg. */
static bool mp4_may_have_picture(const wb_file_slice *file) {
    static const char name[] = "covr";
    const size_t name_size = sizeof name - 1;
    char *block = WB_NEW(char, SEARCH_BLOCK_SIZE + name_size);
    bool is_found = false;
    for (int64_t offset = 0; offset < file->length && !is_found; offset += SEARCH_BLOCK_SIZE) {
        size_t size = wb_slice_read_at(file, offset, block, SEARCH_BLOCK_SIZE + name_size);
        is_found = memmem(block, size, name, name_size) != NULL;
    }
    wb_free(block);
    return is_found;
}

static bool has_picture(const char *path, wb_file_slice file, const wb_container *container) {
    wb_file_tags tags = {0};
    wb_offer_other_tags(&tags, file);
    if (tags.has_picture)
        return true;
    if (container->decoder == WB_DECODER_VORBIS)
        return vorbis_has_picture(container);
    if (strcmp(container->demuxer, "flac") == 0)
        return flac_has_picture(path);
    return strcmp(container->demuxer, "mov") == 0 && mp4_may_have_picture(&file);
}

const char *wb_cover_art_demuxer(const char *path, int descriptor) {
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return NULL;
    wb_file_slice file = {.descriptor = descriptor, .length = status.st_size};
    wb_container container;
    wb_error ignored;
    if (!wb_identify_container(file, &container, &ignored) || !has_picture(path, file, &container))
        return NULL;
    return container.demuxer;
}
