/* The faces that text is set in: the wanted one, and for each character that it lacks, the best that has it.
 */
#ifndef WB_VIEWER_DRAW_FONT_FACES_H
#define WB_VIEWER_DRAW_FONT_FACES_H

#include <ft2build.h>
#include <stdint.h>
#include FT_FREETYPE_H

#include "base/error.h"

typedef struct wb_font_faces wb_font_faces;

/* Returns NULL on failure. */
wb_font_faces *wb_font_faces_open(wb_error *error);
/* Closes every face that it has given. Accepts NULL. */
void wb_font_faces_close(wb_font_faces *faces);

/* If no face has the character, it is the wanted one. */
FT_Face wb_face_for(wb_font_faces *faces, uint32_t character, bool bold);

static inline bool wb_face_has(FT_Face face, uint32_t character) {
    return FT_Get_Char_Index(face, character) != 0;
}

#endif
