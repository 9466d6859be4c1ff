/* The data as they were when they were opened, byte for byte. Immutable. */
#pragma once

#include "base/gf-progress.h"

typedef struct
{
  guint serial; /* Differs between any two sources of one process. */
  char *name;   /* For people, such as "birthwt.csv". */
  char *path;   /* The absolute path that it was read from; NULL if pasted or built in. */
  char *credit; /* Whom an example comes from, or NULL. */
  GBytes *bytes;
} GfSource;

/* Copies the strings, of which @path and @credit may be NULL, and takes a reference to @bytes. */
GfSource *gf_source_new (const char *name, const char *path, const char *credit, GBytes *bytes);

typedef enum
{
  GF_SOURCE_BORROW,   /* Read in place, which is quickest; for a process that soon ends. */
  GF_SOURCE_SNAPSHOT, /* A private copy, which later changes to the file cannot reach. */
} GfSourceAccess;

GfSource *gf_source_read (const char *path, GfSourceAccess access, GfProgress *progress,
                          GError **error);

GfSource *gf_source_ref (GfSource *self);
void gf_source_unref (GfSource *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfSource, gf_source_unref)
