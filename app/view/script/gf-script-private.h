#pragma once

#include "view/script/gf-script.h"

typedef enum
{
  GF_R_PLAIN,
  GF_R_LINEAR,
  GF_R_DISPERSION, /* With `dispersion ~`. */
  GF_R_GROUPED,
  GF_R_SERIAL,
  GF_R_SAMPLED,
  GF_R_CURVE,
  GF_R_CENSORED, /* Also for exact values, if the family has no other recipe. */
} GfRForm;

/* How R fits one kind of model. In the texts, each {blank} stands for a part of the model, and
 * {fit} for the name of the result. */
typedef struct
{
  const char *family;
  GfRForm form;
  const char *package;      /* NULL if R itself will do. */
  const char *call;         /* Up to its data argument. */
  const char *control;      /* Any arguments after that. */
  const char *table;        /* Its estimates and standard errors; NULL for coef (summary ()). */
  const char *loglik;       /* NULL for logLik (). */
  const char *note;         /* Where R's convention differs; marked with N_ (). */
  gboolean needs_start;     /* Even with the default link. */
  const char *robust_table; /* With HC3 errors, where sandwich does not know the fit. */
  const char *df;           /* Of each coefficient's t, if they have their own. */
  const char *after;        /* Prints what else there is to see. */
} GfRRecipe;

/* NULL if none of R's usual packages fits this model. */
const GfRRecipe *gf_r_recipe_find (const GfFit *fit);

/* The functions that every script starts with, and the one that only some need. */
extern const char gf_r_report[], gf_r_hosmer_lemeshow[], gf_r_likelihood_ratio[];

/* For a curve: its recipe, and the function that some of those call. */
const GfRRecipe *gf_r_curve_find_recipe (const GfFit *fit);
extern const char gf_r_curve_glm[];

/* For a response with levels: its recipe, or NULL; and the argument for any expected shares. */
const GfRRecipe *gf_r_categories_find_recipe (const GfFit *fit);
char *gf_r_dup_shares (const GfFit *fit);

/* The call that tests a cross-table or equal shares, up to its data argument; or NULL. */
const char *gf_r_find_test_of_counts (const GfFit *fit);

/* Writes the functions for all those that @body calls. */
void gf_r_write_category_functions (const char *body, GString *out);

/* The columns that the models read, under names that are safe in R. */
typedef struct _GfRData GfRData;

GfRData *gf_r_data_new (const GfSample *sample);
void gf_r_data_free (GfRData *self);

/* Takes the column into the data if it is not there yet. */
const char *gf_r_data_get_name (GfRData *self, const char *column);
GfColumn *gf_r_data_lookup (const GfRData *self, const char *column);

/* A GfFileFunc for the file of data, whose value in R is their data frame. */
GBytes *gf_r_data_produce (gpointer data, GfProgress *progress);

/* For serial errors or survey weights. The second writes to @out the columns that nlme needs, and
 * returns the first arguments of its call. */
const GfRRecipe *gf_r_serial_find_recipe (const GfFit *fit);
char *gf_r_serial_prepare (GfRData *data, const GfFit *fit, const char *formula, GString *out);

/* The degrees of freedom of the coefficients, as a vector. */
char *gf_r_serial_dup_df (const GfFit *fit, GfProgress *progress, GError **error);

void gf_r_write_string (const char *text, GString *out);

/* Wrapped lines that start with @indent and a #; no character of the text can end one. */
void gf_r_write_comment (GString *out, const char *indent, const char *format, ...)
    G_GNUC_PRINTF (3, 4);

char *gf_r_dup_expr (GfRData *data, const GfExpr *expr);
char *gf_r_dup_terms (GfRData *data, const GfFormula *formula);

void gf_r_write_variable (GfRData *data, const GfVariable *variable, GString *out);

/* What follows the ~ of a curve: its formula, and its starts. */
char *gf_r_dup_curve (GfRData *data, const GfFit *fit);
/* The response with its bounds, as the survival package takes it. */
char *gf_r_dup_survival (GfRData *data, const GfFit *fit);

/* The two columns between which each value lies, missing where it is open, with a comma between. */
char *gf_r_dup_ends (GfRData *data, const GfFit *fit);

/* For a response with no predictors: whether R has its density; the arguments for the function
 * that fits that, or ""; and the recipe for when a parameter is held. */
gboolean gf_r_has_distribution (const GfFit *fit);
char *gf_r_dup_distribution (GfRData *data, const GfFit *fit);
extern const GfRRecipe gf_r_held_recipe;

/* The same for a regression whose likelihood has to be written out. */
gboolean gf_r_has_likelihood (const GfFit *fit);
char *gf_r_dup_likelihood (GfRData *data, const GfFit *fit);
extern const GfRRecipe gf_r_likelihood_recipe;

/* For random effects: the recipe, with this @family; comments on where R differs; the argument that
 * gives them to a likelihood that is written out; and the function that then integrates. */
const GfRRecipe *gf_r_grouped_find_recipe (const GfFit *fit, const GfFamily *family);
void gf_r_write_grouped_notes (const GfFit *fit, const GfRRecipe *recipe, const char *indent,
                               GString *out);
void gf_r_write_groupings (GfRData *data, const GfFit *fit, GString *out);
extern const char gf_r_laplace[];

/* The functions that a distribution and a written-out likelihood call, and the one that they share.
 */
extern const char gf_r_distribution[], gf_r_by_likelihood[], gf_r_maximise[];

/* The response, ~, the terms and any grouping. */
char *gf_r_dup_formula (GfRData *data, const GfFit *fit);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfRData, gf_r_data_free)
