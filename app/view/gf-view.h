/* A view turns results into one block of a document. A page is its views, in registry order.
 * Each is built and cached on its own, so that quick ones show while slow ones are running. */
#pragma once

#include "base/gf-options.h"
#include "doc/gf-node.h"
#include "model/fit/gf-fit.h"

typedef enum
{
  GF_PAGE_DATA,
  GF_PAGE_FIT,
  GF_PAGE_DIAGNOSTICS,
  GF_PAGE_COMPARE,
  GF_N_PAGES,
} GfPage;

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
} GfViewModel;

typedef struct
{
  GfAudience audience;
  GfTable *table;
  const GfExpr *where;      /* NULL, or the filter. */
  const GfRowSet *excluded; /* NULL, or the rows that the user took out. */
  GfTable *new_rows;        /* NULL, or rows to predict. */
  const GfOptions *options;
  const GfViewModel *model;  /* On the Fit and Diagnostics pages; it has a fit. */
  const GfViewModel *models; /* On the Compare page, fitted on the rows that they share. */
  guint n_models;
  GfProgress *progress;
} GfViewContext;

typedef struct
{
  const char *id;           /* Never renamed, never translated. */
  const char *title;        /* Marked with N_ (); names the block in a report's outline. */
  const char *section;      /* The key that --only knows it by; NULL if it has no part in JSON. */
  const char *const *plots; /* The ids of the plots that it may hold, ended by NULL; or NULL. */
  const GfParam *const *params; /* Every option that it reads, ended by NULL; or NULL. */
  gboolean quick;               /* Needs little more than the fit, so it is built first. */
  gboolean detail;              /* A summary report leaves it out. */

  /* Returns NULL, with no error, if the view does not apply. */
  GfNode *(*build) (const GfViewContext *context, GError **error);
} GfView;

/* The registries, each in its page's folder and ended by NULL. */
extern const GfView *const gf_data_views[];
extern const GfView *const gf_fit_views[];
extern const GfView *const gf_diagnostics_views[];
extern const GfView *const gf_compare_views[];

const GfView *const *gf_view_list (GfPage page);

/* The view's block, each plot in it noting any filter and exclusions, so that no export hides them.
 */
GfNode *gf_view_build (const GfView *self, const GfViewContext *context, GError **error);
