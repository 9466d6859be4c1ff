/* An option is declared once, as a GfParam; its widget, flag and saved key follow from that.
 * GfOptions is an immutable set of chosen values, as locale-free text. NULL is the empty set. */
#pragma once

#include "base/gf-error.h"

typedef enum
{
  GF_PARAM_FLAG, /* "true" or "false" */
  GF_PARAM_INTEGER,
  GF_PARAM_NUMBER,
  GF_PARAM_CHOICE,
  GF_PARAM_TEXT, /* Also a choice that depends on the data, such as a column. */
} GfParamType;

typedef struct
{
  const char *id;
  const char *title; /* Marked with N_ (). */
} GfChoice;

typedef struct
{
  const char *id;    /* The flag and the saved key: never renamed, never translated. */
  const char *title; /* Marked with N_ (), like help. */
  const char *help;
  GfParamType type;
  const char *fallback; /* The default; NULL lets the reader of the option decide. */
  double minimum, maximum, step;
  const GfChoice *choices; /* Ended by a NULL id. */
  gboolean by_column;      /* Each column has its own value: "--per age=10", kept as "per:age". */
} GfParam;

/* Refuses, with GF_ERROR_USAGE, a value that the option cannot take. */
gboolean gf_param_check (const GfParam *param, const char *value, GError **error);

typedef struct _GfOptions GfOptions;

/* A copy of @self with one value set, or unset if @value is NULL. */
GfOptions *gf_options_with (const GfOptions *self, const char *id, const char *value);

/* @base with the values of @more laid over it. */
GfOptions *gf_options_merge (GfOptions *base, const GfOptions *more);

GfOptions *gf_options_ref (GfOptions *self);
void gf_options_unref (GfOptions *self);

/* The ids that are set, sorted. Free the array alone, with g_free (). */
const char **gf_options_list (const GfOptions *self);
const char *gf_options_lookup (const GfOptions *self, const char *id);

/* The chosen value, or the default if there is none or it is not valid. No number is NAN. */
const char *gf_options_get_text (const GfOptions *self, const GfParam *param);
double gf_options_get_number (const GfOptions *self, const GfParam *param);
gboolean gf_options_get_flag (const GfOptions *self, const GfParam *param);

/* For an option that goes by column: the id that a column's value is kept under; and the column of
 * such an @id, or NULL if it is some other option's. */
char *gf_param_dup_column_id (const GfParam *param, const char *column);
const char *gf_param_get_column (const GfParam *param, const char *id);

/* The column's value, or NULL or NAN. Its name may be in another letter case. */
const char *gf_options_get_column_text (const GfOptions *self, const GfParam *param,
                                        const char *column);
double gf_options_get_column_number (const GfOptions *self, const GfParam *param,
                                     const char *column);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfOptions, gf_options_unref)
