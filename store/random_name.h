/* Names that nobody can guess or repeat: for claims, holds and tokens. */
#ifndef WB_STORE_RANDOM_NAME_H
#define WB_STORE_RANDOM_NAME_H

#include "base/hash.h"

/* 256 random bits, as hexadecimal. */
void wb_random_name(char name[WB_HASH_SIZE]);

#endif
