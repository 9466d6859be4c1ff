/* What the command line asks for. */
#pragma once

#include "base/gf-options.h"
#include "base/gf-row-set.h"

typedef struct
{
  gboolean describe; /* Else fit. */
  gboolean json;
  gboolean version; /* Nothing else is then filled in. */
  char *file;
  GStrv models;

  GfOptions *import;
  GfOptions *options;      /* Of the views, the report and the writers. */
  GfOptions *plot_options; /* Of exported plots. */
  GPtrArray *names;        /* Of the models, in their order. */
  GPtrArray *steps;
  char *where;
  GfRowSet *excluded;
  GStrv only; /* NULL for every section. */
  guint n_threads;

  /* Paths, each NULL unless it was given. */
  char *validate, *set_aside, *predict;
  char *observations;
  char *script;
  char *save;
  GPtrArray *reports;
  GPtrArray *plot_kinds, *plot_paths; /* In step with each other. */
} GfRequest;

/* Any error is one of usage. For --help, it prints the help and ends the program. */
gboolean gf_request_parse (GfRequest *self, char **argv, GError **error);
void gf_request_clear (GfRequest *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GfRequest, gf_request_clear)
