#include "base/gf-format.h"
#include "model/spec/gf-spec-edit.h"
#include "plot/gf-plot.h"
#include "view/compare/gf-compare-private.h"
#include "view/gf-model-title.h"

#include <glib/gi18n.h>

#define LONGEST_LABEL 36
#define MOST_CAPTIONS 4

GfLineup
gf_lineup_of (const GfViewContext *context)
{
  GfLineup self = { 0 };

  for (guint i = 0; i < MIN (context->n_models, GF_MAX_MODELS); i++)
    if (context->models[i].fit != NULL)
      {
        self.fits[self.n] = context->models[i].fit;
        self.models[self.n] = &context->models[i];
        self.positions[self.n++] = i;
      }
  return self;
}

const char *
gf_lineup_get_letter (const GfLineup *self, guint i)
{
  return gf_model_get_letter (self->models[i]->slot);
}

char *
gf_lineup_dup_letters (const GfLineup *self, guint members)
{
  const char *letters[GF_MAX_MODELS];
  gsize n = 0;

  for (guint i = 0; i < self->n; i++)
    if (members & (1U << i))
      letters[n++] = gf_lineup_get_letter (self, i);
  return gf_format_list (letters, n, n);
}

char *
gf_lineup_dup_label (const GfLineup *self, guint i)
{
  const GfSpec *spec = gf_fit_get_spec (self->fits[i]);
  g_autofree char *terms = gf_spec_dup_label (spec);
  GString *label = g_string_new (NULL);
  gboolean other_family = FALSE, other_response = FALSE, other_terms = FALSE;

  for (guint k = 0; k < self->n; k++)
    {
      const GfSpec *other = gf_fit_get_spec (self->fits[k]);
      g_autofree char *its_terms = gf_spec_dup_label (other);

      other_family |= other->family != spec->family || other->link != spec->link;
      other_response |= !g_str_equal (other->response->label, spec->response->label);
      other_terms |= !g_str_equal (its_terms, terms);
    }

  if (other_family)
    g_string_append (label, _ (spec->family->title));
  if (other_family && spec->link != spec->family->links[0])
    g_string_append_printf (label, " (%s)", _ (spec->link->title));
  if (other_response)
    g_string_append_printf (label, "%s%s", label->len > 0 ? ", " : "", spec->response->label);
  if (other_terms || label->len == 0)
    g_string_append_printf (label, "%s%s",
                            other_response ? " ~ "
                            : other_family ? ", "
                                           : "",
                            terms);
  if (spec->group != NULL)
    g_string_append_printf (label, " + (1 | %s)", gf_expr_get_column (spec->group));

  /* Rival models tend to start alike and to differ at their ends. */
  if (g_utf8_strlen (label->str, -1) > LONGEST_LABEL)
    {
      const char *from = g_utf8_offset_to_pointer (label->str, LONGEST_LABEL / 3);
      const char *to = g_utf8_offset_to_pointer (label->str + label->len, -LONGEST_LABEL * 2 / 3);
      gssize start = from - label->str;

      g_string_insert (g_string_erase (label, start, to - from), start, "…");
    }
  return g_string_free (label, FALSE);
}

GfNode *
gf_lineup_add_table (const GfLineup *self, GfNode *parent, const char *title, const char *key)
{
  GfNode *table = gf_node_add_table (parent, NULL, title);

  gf_node_add_column (table, NULL, "");
  for (guint i = 0; i < self->n; i++)
    {
      g_autofree char *path =
          key != NULL ? g_strdup_printf ("/models/%u/%s", self->positions[i], key) : NULL;
      g_autofree char *label = self->n <= MOST_CAPTIONS ? gf_lineup_dup_label (self, i) : NULL;

      gf_node_set_model (gf_node_add_column (table, path, label != NULL ? label : ""),
                         self->models[i]->slot);
    }
  return table;
}

void
gf_lineup_set_axis (const GfLineup *self, GfPlot *plot, guint members)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < self->n; i++)
    if (members & (1U << i))
      {
        g_autofree char *label = gf_lineup_dup_label (self, i);

        g_ptr_array_add (names, g_strdup_printf ("%s: %s", gf_lineup_get_letter (self, i), label));
      }
  gf_plot_set_axis (plot, GF_Y,
                    &(GfAxis){ .scale = GF_SCALE_CATEGORY,
                               .names = (const char *const *) names->pdata,
                               .n_names = names->len });
}
