/* Only formats that have a signature are known. libopenmpt guesses at the others, and would take other files
 * for them. */
#include "host/audio/decode/modules.h"

#include <ctype.h>
#include <string.h>

#include "base/memory.h"

enum {
    MOD_SIGNATURE_OFFSET = 1080, /* after the title, 31 samples' headers and the order of the patterns */
    HEADER_SIZE = MOD_SIGNATURE_OFFSET + 4,
};

typedef struct {
    size_t offset;
    const char *pattern; /* a '#' stands for any digit */
} module_signature;

static const module_signature signatures[] = {
    {MOD_SIGNATURE_OFFSET, "M.K."}, /* ProTracker */
    {MOD_SIGNATURE_OFFSET, "M!K!"}, /* the same, with over 64 patterns */
    {MOD_SIGNATURE_OFFSET, "M&K!"}, /* NoiseTracker */
    {MOD_SIGNATURE_OFFSET, "N.T."}, /* NoiseTracker */
    {MOD_SIGNATURE_OFFSET, "FLT#"}, /* StarTrekker */
    {MOD_SIGNATURE_OFFSET, "#CHN"}, /* FastTracker */
    {MOD_SIGNATURE_OFFSET, "##CH"}, /* FastTracker */
    {MOD_SIGNATURE_OFFSET, "##CN"}, /* TakeTracker */
    {MOD_SIGNATURE_OFFSET, "TDZ#"}, /* TakeTracker */
    {MOD_SIGNATURE_OFFSET, "CD#1"}, /* Octalyser */
    {MOD_SIGNATURE_OFFSET, "FA0#"}, /* Digital Tracker */
    {MOD_SIGNATURE_OFFSET, "OKTA"}, /* Oktalyzer */
    {MOD_SIGNATURE_OFFSET, "OCTA"}, /* OctaMED */
    {0, "Extended Module: "},       /* FastTracker 2 */
    {0, "IMPM"},                    /* Impulse Tracker and OpenMPT */
    {44, "SCRM"},                   /* Scream Tracker 3 */
    {20, "!Scream!"},               /* Scream Tracker 2 */
    {0, "MTM\x10"},                 /* MultiTracker */
    {0, "MMD#"},                    /* OctaMED */
    {0, "OKTASONG"},                /* Oktalyzer */
    {0, "MAS_UTrack_V00"},          /* UltraTracker */
    {0, "FAR\xfe"},                 /* Farandole Composer */
    {44, "PTMF"},                   /* PolyTracker */
    {0, "DIGI Booster module"},     /* DigiBooster */
    {0, "DBM0"},                    /* DigiBooster Pro */
    {0, "DMDL"},                    /* Digitrakker */
    {0, "DDMF"},                    /* X-Tracker */
    {0, "MT20"},                    /* MadTracker 2 */
    {60, "IM10"},                   /* Imago Orpheus */
    {0, "AMShdr\x1a"},              /* Velvet Studio */
    {0, "ASYLUM Music Format"},     /* the Crusader games */
    {0, "GDM\xfe"},                 /* General Digital Music */
    {8, "DSMF"},                    /* Digital Sound Interface Kit */
    {0, "PSM "},                    /* Epic MegaGames */
    {0, "PSM\xfe"},                 /* the same, but older */
    {0, "MUSE\xde\xad"},            /* Jazz Jackrabbit 2 */
    {0, "MO3"},                     /* any of these, with compressed samples */
};

static bool has_signature(const uint8_t header[HEADER_SIZE], const module_signature *signature) {
    for (size_t i = 0; signature->pattern[i]; i++) {
        uint8_t wanted = (uint8_t)signature->pattern[i];
        uint8_t found = header[signature->offset + i];
        bool matches = wanted == '#' ? isdigit(found) : found == wanted;
        if (!matches)
            return false;
    }
    return true;
}

bool wb_is_tracker_module(const wb_file_slice *slice) {
    uint8_t header[HEADER_SIZE] = {0};
    size_t size = wb_slice_read_at(slice, 0, header, sizeof header);
    /* Most signatures are plain letters, which a text may have in the same place. No text has a NUL. */
    if (!memchr(header, '\0', size))
        return false;
    for (size_t i = 0; i < WB_COUNT(signatures); i++)
        if (has_signature(header, &signatures[i]))
            return true;
    return false;
}
