/* The program's version. Each file format has a version of its own. */
#ifndef WB_BASE_VERSION_H
#define WB_BASE_VERSION_H

#define WB_VERSION "0.1.0"

#endif
