#include "assess/compare/gf-folds.h"

#include "base/gf-format.h"
#include "base/gf-memory.h"

#include <glib/gi18n.h>
#include <math.h>

/* Past this many copies in all, those of one row are drawn together. */
#define MOST_SINGLE_DRAWS 1e7

/* What is left of the rows with one value of the response, or of all the rows or groups. */
typedef struct
{
  double left;   /* Not yet in a fold. */
  double ahead;  /* Not yet passed in this deal. */
  double wanted; /* Still to be taken in this deal. */
} Stratum;

struct _GfFolds
{
  GfFoldsKind kind;
  double n_folds;
  guint n_dealt;
  guint64 seed, n_draws;
  gboolean draws_in_bulk;
  gboolean has_copies; /* Else a frequency is a survey weight, and its row is dealt whole. */
  const GfResponse *response;
  const GfGroups *groups;
  guint32 *fold_of_row; /* For a column. */
  double *left;         /* The copies of each row, or 1 for each group, not yet in a fold. */
  Stratum strata[2];
};

static gboolean
read_column (GfFolds *self, const GfSample *sample, const char *name, GError **error)
{
  GfColumn *column = gf_table_find (gf_sample_get_table (sample), name, error);
  g_autoptr (GfColumn) labels = column != NULL ? gf_column_new_as_categories (column, error) : NULL;
  g_autofree guint32 *folds = NULL; /* Of each level, plus 1. */

  if (labels == NULL
      || !(self->fold_of_row = gf_memory_new (guint32, self->response->n_rows, error)))
    return FALSE;
  folds = g_new0 (guint32, gf_column_get_n_levels (labels) + 1);
  self->n_folds = 0;
  for (gsize i = 0; i < self->response->n_rows; i++)
    {
      guint32 row = gf_sample_get_row (sample, i);
      gint32 code = gf_column_get_codes (labels)[row];

      if (code == GF_NO_LEVEL)
        {
          g_set_error (error, GF_ERROR, GF_ERROR_MODEL,
                       /* Translators: a column, and a row number. */
                       _ ("“%s” cannot name the folds, because it is empty in row %s."),
                       gf_column_get_name (column), gf_format_fixed (row + 1.0, 0).text);
          return FALSE;
        }
      if (folds[code] == 0)
        folds[code] = (guint32) ++self->n_folds;
      self->fold_of_row[i] = folds[code] - 1;
    }
  if (self->n_folds < 2)
    g_set_error (error, GF_ERROR, GF_ERROR_MODEL,
                 _ ("“%s” cannot name the folds, because it has the same value in every row used."),
                 gf_column_get_name (column));
  return self->n_folds >= 2;
}

static gboolean
is_two_valued (const GfResponse *response)
{
  double other = NAN;

  for (gsize i = 0; i < response->n_rows; i++)
    if (gf_response_get_value (response, i) != gf_response_get_value (response, 0)
        && gf_response_get_value (response, i) != other)
      {
        if (!isnan (other))
          return FALSE;
        other = gf_response_get_value (response, i);
      }
  return TRUE;
}

/* Goes by the first row, not by the event, so that every coding gets the same folds. */
static Stratum *
get_stratum (GfFolds *self, gsize i)
{
  return &self->strata[self->kind == GF_FOLDS_STRATIFIED
                       && gf_response_get_value (self->response, i)
                              != gf_response_get_value (self->response, 0)];
}

static gboolean
stack_deck (GfFolds *self, GError **error)
{
  const double *freq = self->groups == NULL && self->has_copies ? self->response->freq : NULL;
  gsize n = self->groups != NULL ? self->groups->n_groups : self->response->n_rows;
  double total = self->groups != NULL ? (double) n : self->response->n;

  self->n_folds = fmin (self->n_folds, total);
  if (self->groups != NULL)
    self->kind = GF_FOLDS_GROUPS;
  else if (self->n_folds == total)
    self->kind = GF_FOLDS_SINGLE;
  else
    self->kind = is_two_valued (self->response) ? GF_FOLDS_STRATIFIED : GF_FOLDS_RANDOM;
  self->draws_in_bulk = total > MOST_SINGLE_DRAWS;

  self->left = gf_memory_new (double, n, error);
  for (gsize i = 0; self->left != NULL && i < n; i++)
    {
      self->left[i] = freq != NULL ? freq[i] : 1;
      get_stratum (self, i)->left += self->left[i];
    }
  return self->left != NULL;
}

GfFolds *
gf_folds_new (const GfFit *fit, const GfFoldsPlan *plan, GError **error)
{
  g_autoptr (GfFolds) self = g_new0 (GfFolds, 1);

  self->kind = GF_FOLDS_COLUMN;
  self->n_folds = plan->n_folds;
  self->seed = plan->seed;
  self->has_copies = !gf_fit_is (fit, GF_FIT_SAMPLED);
  self->groups = plan->groups;
  self->response = gf_fit_get_response (fit);
  if (plan->column != NULL ? !read_column (self, gf_fit_get_sample (fit), plan->column, error)
                           : !stack_deck (self, error))
    return NULL;
  if (self->n_folds >= 2)
    return g_steal_pointer (&self);
  g_set_error_literal (error, GF_ERROR, GF_ERROR_MODEL,
                       _ ("Cross-validation needs at least two rows or groups."));
  return NULL;
}

void
gf_folds_free (GfFolds *self)
{
  g_free (self->fold_of_row);
  g_free (self->left);
  g_free (self);
}

GfFoldsKind
gf_folds_get_kind (const GfFolds *self)
{
  return self->kind;
}

double
gf_folds_get_count (const GfFolds *self)
{
  return self->n_folds;
}

/* Selection sampling (Knuth, Algorithm S): how many of the next @copies this fold takes. */
static double
draw (GfFolds *self, Stratum *stratum, double copies)
{
  double taken = 0;

  if (self->draws_in_bulk && copies > 1)
    {
      taken = gf_binomial_quantile (gf_random_at (self->seed, self->n_draws++), copies,
                                    stratum->wanted / stratum->ahead, GF_TAIL_LOWER);
      taken = CLAMP (taken, stratum->wanted - (stratum->ahead - copies), stratum->wanted);
    }
  else
    for (guint k = 0; k < copies; k++)
      taken += gf_random_at (self->seed, self->n_draws++) * (stratum->ahead - k)
               < stratum->wanted - taken;
  stratum->ahead -= copies;
  stratum->wanted -= taken;
  stratum->left -= taken;
  return taken;
}

static void
deal_at_random (GfFolds *self, gsize n, double *held)
{
  double n_open = self->n_folds - self->n_dealt;
  Stratum *first = &self->strata[0], *second = &self->strata[1];
  double size = ceil ((first->left + second->left) / n_open);

  second->wanted = MAX (round (second->left / n_open), size - first->left);
  first->wanted = size - second->wanted;
  first->ahead = first->left;
  second->ahead = second->left;
  for (gsize i = 0; i < n; i++)
    {
      held[i] = draw (self, get_stratum (self, i), self->left[i]);
      self->left[i] -= held[i];
    }
}

void
gf_folds_deal (GfFolds *self, double *held)
{
  const GfResponse *response = self->response;
  g_autofree double *of_group = NULL;

  if (self->kind == GF_FOLDS_GROUPS)
    {
      of_group = g_new0 (double, self->groups->n_groups);
      deal_at_random (self, self->groups->n_groups, of_group);
    }
  else if (self->kind != GF_FOLDS_COLUMN)
    deal_at_random (self, response->n_rows, held);
  for (gsize i = 0;
       !self->has_copies && self->left != NULL && of_group == NULL && i < response->n_rows; i++)
    held[i] *= response->freq[i];

  for (gsize i = 0; i < response->n_rows && (of_group != NULL || self->fold_of_row != NULL); i++)
    held[i] = gf_response_get_freq (response, i)
              * (of_group != NULL ? of_group[self->groups->of_row[i]]
                                  : self->fold_of_row[i] == self->n_dealt);
  self->n_dealt++;
}
