/* Reading S3's answers, through Expat. */
#ifndef WB_STORE_BYTES_XML_H
#define WB_STORE_BYTES_XML_H

#include "base/text.h"

/* Adds the text of each element at a path such as "/Error/Code". False if it is not well-formed XML. */
bool wb_xml_texts(const wb_buffer *xml, const char *path, wb_texts *texts);
/* The first of them, or an empty text. The caller frees it. */
char *wb_xml_text(const wb_buffer *xml, const char *path);

#endif
