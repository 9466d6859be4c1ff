/* Buttons that add ordinary models to the comparison. */
#include "assess/compare/gf-candidates.h"
#include "assess/compare/gf-search.h"
#include "model/spec/gf-spec-edit.h"
#include "view/compare/gf-compare-private.h"
#include "view/gf-model-title.h"

#include <glib/gi18n.h>

#define MOST_CHOICES 200

static const GfParam param_base = {
  .id = "vary-model",
  .title = N_ ("Starting from"),
  .help = N_ ("The letter of the model that the Compare page offers variations of"),
  .type = GF_PARAM_TEXT,
};

static const GfParam param_column = {
  .id = "vary-predictor",
  .title = N_ ("Polynomials in"),
  .help = N_ ("The predictor that the Compare page offers polynomials in"),
  .type = GF_PARAM_TEXT,
};

static const GfParam param_degree = {
  .id = "vary-degree",
  .title = N_ ("Up to degree"),
  .help = N_ ("The highest degree of the polynomials that the Compare page offers"),
  .type = GF_PARAM_INTEGER,
  .fallback = "3",
  .minimum = 2,
  .maximum = GF_MAX_MODELS - 1,
  .step = 1,
};

typedef struct
{
  const GfViewContext *context;
  GfCompared compared;
  GHashTable *present; /* Canonical texts. */
  gboolean is_short_of_room;
} Helpers;

/* Takes @candidates. The button adds those that are new, for as long as there is room. */
static void
add_button (Helpers *self, GfNode *parent, const char *label, const char *explanation,
            GPtrArray *candidates)
{
  g_autoptr (GPtrArray) specs = candidates;
  g_autoptr (GString) texts = g_string_new (NULL);
  guint room = GF_MAX_MODELS - self->context->n_models;

  for (guint i = 0; i < specs->len; i++)
    {
      g_autofree char *text = gf_spec_to_text (specs->pdata[i]);

      if (g_hash_table_contains (self->present, text))
        continue;
      self->is_short_of_room |= room == 0;
      if (room > 0)
        g_string_append_printf (texts, "%s%s", texts->len > 0 ? "\n" : "", text);
      room -= room > 0;
    }
  if (texts->len > 0)
    gf_node_explain (gf_node_add_button (parent, label, GF_ACTION_ADD_MODEL, texts->str),
                     explanation, NULL);
}

static guint
get_size (const GfFit *fit)
{
  return gf_fit_get_summary (fit)->n_coefficients + gf_fit_is (fit, GF_FIT_GROUPED);
}

/* The one asked for, or else the largest. */
static guint
choose_base (const Helpers *self)
{
  const char *wanted = gf_options_get_text (self->context->options, &param_base);
  guint base = 0;

  for (guint i = 0; i < self->compared.n; i++)
    if (g_strcmp0 (wanted, gf_compared_get_letter (&self->compared, i)) == 0)
      return i;
    else if (get_size (self->compared.fits[i]) > get_size (self->compared.fits[base]))
      base = i;
  return base;
}

static void
add_base_control (const Helpers *self, GfNode *parent, guint base)
{
  GfNode *control =
      gf_node_add_control (parent, &param_base, gf_compared_get_letter (&self->compared, base));

  for (guint i = 0; i < self->compared.n; i++)
    {
      /* Translators: %s is a model's letter. */
      g_autofree char *title =
          g_strdup_printf (_ ("Model %s"), gf_compared_get_letter (&self->compared, i));

      gf_node_add_choice (control, gf_compared_get_letter (&self->compared, i), title);
    }
}

/* The predictors that are numbers, with enough values to bend. */
static GPtrArray *
list_bendable (const GfSpec *spec, const GfTable *table)
{
  g_auto (GStrv) names = gf_spec_list_columns (spec);
  GPtrArray *list = g_ptr_array_new ();

  for (guint i = 0; names[i] != NULL && list->len < MOST_CHOICES; i++)
    {
      const GfColumn *column = gf_table_lookup (table, names[i]);

      if (gf_column_get_type (column) != GF_COLUMN_CATEGORY
          && gf_spec_find_predictor (spec, GF_PART_MEAN, names[i]) != NULL
          && gf_column_get_summary (column)->n_distinct > 2)
        g_ptr_array_add (list, (char *) gf_column_get_name (column));
    }
  return list;
}

static void
add_polynomials (Helpers *self, GfNode *block, const GfSpec *spec)
{
  const GfOptions *options = self->context->options;
  g_autoptr (GPtrArray) columns = list_bendable (spec, self->context->table);
  const char *column = gf_options_get_text (options, &param_column);
  GfNode *line, *control;

  if (columns->len == 0)
    return;
  if (column == NULL || !g_ptr_array_find_with_equal_func (columns, column, g_str_equal, NULL))
    column = columns->pdata[0];

  line = gf_node_add_section (block, NULL, NULL);
  control = gf_node_add_control (line, &param_column, column);
  for (guint i = 0; i < columns->len; i++)
    gf_node_add_choice (control, columns->pdata[i], NULL);
  gf_node_add_control (line, &param_degree, gf_options_get_text (options, &param_degree));
  add_button (self, line, _ ("Add Polynomials"),
              _ ("Adds the model with this predictor as a line, a parabola and so on, to show how "
                 "much of a curve the data support."),
              gf_candidates_list_polynomials (
                  spec, column, (guint) gf_options_get_number (options, &param_degree)));
}

static void
add_searches (const Helpers *self, GfNode *block, guint base)
{
  for (const GfSearch *const *search = gf_searches; *search != NULL; search++)
    if (gf_search_applies (*search, self->compared.fits[base]))
      {
        g_autofree char *target =
            g_strjoin (" ", (*search)->id, gf_compared_get_letter (&self->compared, base), NULL);

        gf_node_explain (
            gf_node_add_button (block, _ ((*search)->button), GF_ACTION_SEARCH, target),
            _ ((*search)->explanation), NULL);
      }
}

static void
add_helpers (Helpers *self, GfNode *block)
{
  guint base = choose_base (self);
  const GfSpec *spec = gf_fit_get_spec (self->compared.fits[base]);

  if (self->compared.n > 1)
    add_base_control (self, block, base);
  add_button (self, block, _ ("Add the Null Model"),
              _ ("Adds the model with no predictors, as a baseline."),
              gf_candidates_list_null (spec));
  add_searches (self, block, base);
  add_polynomials (self, block, spec);
}

static GfNode *
build_helpers (const GfViewContext *context, GError **error)
{
  g_autoptr (GHashTable) present = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Helpers self = { context, gf_compared_of (context), present };
  g_autoptr (GfNode) block = NULL;

  if (context->audience != GF_AUDIENCE_WINDOW || self.compared.n == 0
      || context->n_models >= GF_MAX_MODELS)
    return NULL;
  for (guint i = 0; i < self.compared.n; i++)
    g_hash_table_add (present, gf_spec_to_text (gf_fit_get_spec (self.compared.fits[i])));

  block = gf_node_new (NULL, NULL);
  if (context->n_models == 1)
    gf_node_set_caption (
        gf_node_add_verdict (block, GF_TONE_PLAIN, _ ("Add a model to compare with.")),
        _ ("Press + in the sidebar to copy this model and change the copy, or let "
           "one of these buttons add some."));
  add_helpers (&self, block);
  if (self.is_short_of_room)
    gf_node_add_note (
        block,
        ngettext (
            "There is room for %u more model, so these buttons may add fewer than they offer.",
            "There is room for %u more models, so these buttons may add fewer than they offer.",
            GF_MAX_MODELS - context->n_models),
        GF_MAX_MODELS - context->n_models);
  return g_steal_pointer (&block);
}

const GfView gf_view_add_models = {
  .id = "compare-helpers",
  .title = N_ ("Add models"),
  .params = (const GfParam *const[]){ &param_base, &param_column, &param_degree, NULL },
  .build = build_helpers,
};
