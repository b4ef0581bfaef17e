#include "store/bytes/xml.h"

#include <expat.h>

/* Expat puts this between a name's namespace and the name itself, and no name can hold it. */
#define NAMESPACE_END ' '

typedef struct {
    const char *wanted_path;
    wb_texts *texts;
    wb_buffer path; /* of the element that is open */
    wb_buffer text; /* since it or its last child opened */
} xml_reader;

static void on_start(void *context, const char *name, const char **attributes) {
    (void)attributes;
    xml_reader *reader = context;
    const char *namespace_end = strrchr(name, NAMESPACE_END);
    wb_append_format(&reader->path, "/%s", namespace_end ? namespace_end + 1 : name);
    reader->text.count = 0;
}

static void on_text(void *context, const char *text, int length) {
    xml_reader *reader = context;
    wb_append(&reader->text, text, (size_t)length);
}

static void on_end(void *context, const char *name) {
    (void)name;
    xml_reader *reader = context;
    wb_append_text(&reader->text, "");
    if (strcmp(reader->path.items, reader->wanted_path) == 0)
        WB_PUSH(reader->texts, wb_copy_text(reader->text.items));
    reader->path.count = (size_t)(strrchr(reader->path.items, '/') - reader->path.items);
    wb_append_text(&reader->path, "");
}

bool wb_xml_texts(const wb_buffer *xml, const char *path, wb_texts *texts) {
    xml_reader reader = {.wanted_path = path, .texts = texts};
    XML_Parser parser = wb_must(XML_ParserCreateNS(NULL, NAMESPACE_END));
    XML_SetUserData(parser, &reader);
    XML_SetElementHandler(parser, on_start, on_end);
    XML_SetCharacterDataHandler(parser, on_text);
    bool is_well_formed = XML_Parse(parser, xml->items, (int)xml->count, true) == XML_STATUS_OK;
    XML_ParserFree(parser);
    WB_CLEAR(&reader.path);
    WB_CLEAR(&reader.text);
    return is_well_formed;
}

char *wb_xml_text(const wb_buffer *xml, const char *path) {
    wb_texts texts = {0};
    bool is_there = wb_xml_texts(xml, path, &texts) && texts.count > 0;
    char *text = wb_copy_text(is_there ? texts.items[0] : "");
    wb_texts_free(&texts);
    return text;
}
