/* A view turns results into one block of a document. A page is its views, in registry order.
 * Each is built and cached on its own, so that quick ones show while slow ones are running. */
#pragma once

#include "base/gf-options.h"
#include "base/gf-origin.h"
#include "doc/gf-node.h"
#include "model/fit/gf-fit.h"

/* Who will read the document; a view skips what that reader cannot use. */
typedef enum
{
  GF_AUDIENCE_WINDOW,   /* Everything, with controls and buttons. */
  GF_AUDIENCE_REPORT,   /* Text, tables and plots. */
  GF_AUDIENCE_TERMINAL, /* Text and tables. */
  GF_AUDIENCE_PROGRAM,  /* Only what has a key, for JSON. */
} GfAudience;

typedef struct
{
  guint slot; /* Gives the model its letter (A is 0) and its colour. */
  const char *text;
  GfFit *fit;          /* NULL if the model was refused, */
  const char *refusal; /* for this reason. */
  gsize n_own_rows;    /* How many rows it would have had alone. */
  const char *name;    /* The user's, or NULL. */
  GfOrigin origin;
} GfViewModel;

/* Rows that no model was fitted on, to validate them: a file's, or those set aside in the data. */
typedef struct
{
  const char *file;      /* The file's name, or NULL. */
  const char *condition; /* Or what sets them aside. */
  GfTable *table;        /* NULL if there are none, or if the file could not be read, */
  const char *refusal;   /* for this reason. */
  const GfExpr *where;   /* These two pick them from the table; either may be NULL. */
  const GfRowSet *excluded;
} GfTestRows;

typedef struct
{
  GfAudience audience;
  GfTable *table;
  const GfExpr *where;      /* NULL, or the filter. */
  const GfRowSet *excluded; /* NULL, or the rows that the user took out. */
  GfTable *new_rows;        /* NULL, or rows to predict. */
  const GfOptions *options;
  const GfViewModel *model;  /* On a page about one model; it has a fit. */
  const GfViewModel *models; /* On a page about all, and on a report's pages about the data. */
  guint n_models;            /* They are fitted on the rows that they share. */
  GfProgress *progress;

  /* NULL; or, on a report's pages about the data, the columns that the models and the filter use
   * or are made from, under every name that they have had, case-folded. Nothing may be quoted from
   * the others. */
  const char *const *used_columns;

  /* The window's block is wanted for a report, or to show what one will hold. */
  gboolean for_report;

  /* On a page about all the models. */
  GfTestRows test_rows;
} GfViewContext;

/* The rows that the context's models share; NULL if none has a fit. */
GfSample *gf_view_context_get_sample (const GfViewContext *self);

/* Whether rows go by their labels as well as their numbers, outside the window. */
extern const GfParam gf_param_row_labels;

/* Whether they do here; and so "7", or "7 (Valiant)". A view that calls these lists that option. */
gboolean gf_view_context_has_labels (const GfViewContext *self);
char *gf_view_context_dup_row_name (const GfViewContext *self, guint32 row);

typedef struct
{
  const char *id;           /* Never renamed, never translated. */
  const char *title;        /* Marked with N_ (); names the block in a report's outline. */
  const char *section;      /* The key that --only knows it by; NULL if it has no part in JSON. */
  const char *const *plots; /* The ids of the plots that it may hold, ended by NULL; or NULL. */
  const GfParam *const *params; /* Every option that it reads, ended by NULL; or NULL. */
  gboolean quick;               /* Needs little more than the fit, so it is built first. */
  gboolean detail;              /* A brief report leaves it out. */
  GfTrait needs; /* Of the model, on a page about one. Without them the view is left out. */

  /* Returns NULL, with no error, if the view does not apply. */
  GfNode *(*build) (const GfViewContext *context, GError **error);
} GfView;

gboolean gf_view_may_hold (const GfView *self, const char *plot_id);

/* The view's block, each plot in it noting any filter and exclusions, so that no export hides them.
 */
GfNode *gf_view_build (const GfView *self, const GfViewContext *context, GError **error);

/* Places in the registry of pages. The window's tabs and shortcuts, the command line, reports and
 * exported plots all follow from that registry, in its order. */
typedef enum
{
  GF_PAGE_DATA,
  GF_PAGE_FIT,
  GF_PAGE_EFFECTS,
  GF_PAGE_DIAGNOSTICS,
  GF_PAGE_COMPARE,
  GF_N_PAGES,
} GfPage;

typedef enum
{
  GF_SCOPE_DATA,
  GF_SCOPE_ONE_MODEL,
  GF_SCOPE_ALL_MODELS,
} GfScope;

typedef struct
{
  const char *id; /* Never renamed, never translated. */
  GfScope scope;  /* What its views are given, and so what makes them stale. */

  /* Marked with N_ (): its tab, its name for assistive technology, and what computing it is. */
  const char *title, *description, *activity;
  const char *icon;

  const GfView *const *views; /* In the page's own folder, and ended by NULL. */
} GfPageInfo;

extern const GfPageInfo gf_page_registry[GF_N_PAGES];

extern const GfView *const gf_data_views[];
extern const GfView *const gf_fit_views[];
extern const GfView *const gf_effects_views[];
extern const GfView *const gf_diagnostics_views[];
extern const GfView *const gf_compare_views[];

static inline const GfView *const *
gf_view_list (GfPage page)
{
  return gf_page_registry[page].views;
}
