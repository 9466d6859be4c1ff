/* Unsaved work that a crash or a kill left behind. */
#pragma once

#include <glib.h>

typedef struct
{
  char *id;   /* For gf_engine_recover_async () and gf_recovery_discard (). */
  char *name; /* Of its saved analysis, or else of its data. */
  guint n_models;
  GDateTime *time; /* Of the last edit. */
} GfRecovery;

/* GfRecovery, newest first. Work that a running Goodfit still holds is not among them. */
GPtrArray *gf_recovery_list (void);

void gf_recovery_discard (const char *id);
