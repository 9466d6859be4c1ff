#include "model/likelihood/gf-grouping.h"

#include "base/gf-memory.h"
#include "model/design/gf-model-frame.h"
#include "model/family/gf-kernel.h"
#include "model/spec/gf-random-term.h"

#include <glib/gi18n.h>
#include <math.h>

static const GfExpr *
get_group (const GfSpec *spec)
{
  return ((GfRandomTerm *) spec->random->pdata[0])->factors->pdata[0];
}

static gboolean
check_spec (const GfSpec *spec, GError **error)
{
  double least, most;

  gf_family_get_eta_range (spec->family, spec->link, &least, &most);
  if (!gf_spec_has_one_intercept (spec)
      || ((GfRandomTerm *) spec->random->pdata[0])->factors->len > 1)
    g_set_error_literal (error, GF_ERROR, GF_ERROR_MODEL,
                         "Only one random intercept can be fitted.");
  else if (spec->parts[GF_PART_DISPERSION] != NULL)
    g_set_error_literal (
        error, GF_ERROR, GF_ERROR_MODEL,
        _ ("A model cannot have both grouped rows and dispersion terms. Remove one of them."));
  else if (isfinite (least) || isfinite (most)
           || (gf_family_has (spec->family, GF_TRAIT_NORMAL) && !spec->link->is_identity))
    g_set_error (
        error, GF_ERROR, GF_ERROR_MODEL,
        _ ("Grouped rows cannot be fitted with the link “%s”. Use the family’s default link."),
        spec->link->id);
  else
    return TRUE;
  return FALSE;
}

/* One row to a group can still show overdispersion, but only where the family fixes the variance.
 */
static gboolean
check_groups (const GfGrouping *self, const GfSpec *spec, const GfResponse *response,
              GError **error)
{
  gboolean is_binary = gf_family_has (spec->family, GF_TRAIT_BINOMIAL) && response->sizes == NULL;

  if (self->n_groups < 2)
    g_set_error (error, GF_ERROR, GF_ERROR_MODEL,
                 _ ("“%s” puts all the rows used in one group. Group them by another column."),
                 gf_expr_get_text (get_group (spec)));
  else if (self->n_groups >= response->n
           && (is_binary || !gf_family_has (spec->family, GF_TRAIT_FIXED_DISPERSION)))
    g_set_error (error, GF_ERROR, GF_ERROR_MODEL,
                 _ ("“%s” gives each row a group of its own, so groups cannot be told from rows. "
                    "Group them by a column whose values repeat."),
                 gf_expr_get_text (get_group (spec)));
  else
    return TRUE;
  return FALSE;
}

/* A counting sort, which leaves out the levels that have no rows. */
static void
sort_rows (GfGrouping *self, const GfColumn *column, const GfSample *sample)
{
  const gint32 *codes = gf_column_get_codes (column);
  guint n_levels = gf_column_get_n_levels (column);
  gsize n_rows = gf_sample_get_n_rows (sample);
  g_autofree guint32 *groups = g_new0 (guint32, n_levels);
  g_autofree guint32 *next = NULL;

  for (gsize i = 0; i < n_rows; i++)
    groups[codes[gf_sample_get_row (sample, i)]]++;

  self->names = g_new0 (char *, n_levels + 1);
  self->starts = g_new0 (guint32, n_levels + 1);
  for (guint code = 0; code < n_levels; code++)
    if (groups[code] > 0)
      {
        self->names[self->n_groups] = g_strdup (gf_column_get_level (column, code));
        self->starts[self->n_groups + 1] = self->starts[self->n_groups] + groups[code];
        groups[code] = self->n_groups++;
      }

  next = g_memdup2 (self->starts, self->n_groups * sizeof (guint32));
  for (gsize i = 0; i < n_rows; i++)
    {
      self->of_row[i] = groups[codes[gf_sample_get_row (sample, i)]];
      self->order[next[self->of_row[i]]++] = i;
    }
}

GfGrouping *
gf_grouping_new (const GfSpec *spec, const GfSample *sample, const GfResponse *response,
                 GfProgress *progress, GError **error)
{
  g_autoptr (GfGrouping) self = g_atomic_rc_box_new0 (GfGrouping);
  g_autoptr (GfColumn) values = NULL, column = NULL;

  if (!check_spec (spec, error)
      || (values = gf_model_frame_evaluate (get_group (spec), sample, progress, error)) == NULL
      || (column = gf_column_new_as_categories (values, error)) == NULL
      || (self->of_row = gf_memory_new (guint32, response->n_rows, error)) == NULL
      || (self->order = gf_memory_new (guint32, response->n_rows, error)) == NULL)
    return NULL;

  sort_rows (self, column, sample);
  return check_groups (self, spec, response, error) ? g_steal_pointer (&self) : NULL;
}

void
gf_grouping_clear (gpointer data)
{
  GfGrouping *self = data;

  g_strfreev (self->names);
  g_free (self->of_row);
  g_free (self->order);
  g_free (self->starts);
}

void
gf_grouping_unref (GfGrouping *self)
{
  g_atomic_rc_box_release_full (self, gf_grouping_clear);
}
