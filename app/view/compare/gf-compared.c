#include "base/gf-format.h"
#include "plot/gf-plot.h"
#include "view/compare/gf-compare-private.h"
#include "view/gf-model-name.h"
#include "view/gf-model-title.h"

#define MOST_CAPTIONS 4

GfCompared
gf_compared_of (const GfViewContext *context)
{
  GfCompared self = { .context = context };

  for (guint i = 0; i < MIN (context->n_models, GF_MAX_MODELS); i++)
    if (context->models[i].fit != NULL)
      {
        self.fits[self.n] = context->models[i].fit;
        self.models[self.n] = &context->models[i];
        self.positions[self.n++] = i;
      }
  return self;
}

gboolean
gf_compared_rank (const GfCompared *self, const char *criterion, GfStandings *standings,
                  GError **error)
{
  return gf_standings_rank (standings,
                            criterion != NULL
                                ? criterion
                                : gf_options_get_text (self->context->options, &gf_param_criterion),
                            self->fits, self->n, self->context->progress, error);
}

const char *
gf_compared_get_letter (const GfCompared *self, guint i)
{
  return gf_model_get_letter (self->models[i]->slot);
}

char *
gf_compared_dup_letters (const GfCompared *self, guint members)
{
  const char *letters[GF_MAX_MODELS];
  gsize n = 0;

  for (guint i = 0; i < self->n; i++)
    if (members & (1U << i))
      letters[n++] = gf_compared_get_letter (self, i);
  return gf_format_list (letters, n, n);
}

GfNode *
gf_compared_add_table (const GfCompared *self, GfNode *parent, const char *key)
{
  GfNode *table = gf_node_add_table (parent, NULL, NULL);

  gf_node_add_column (table, NULL, "");
  for (guint i = 0; i < self->n; i++)
    {
      g_autofree char *path =
          key != NULL ? g_strdup_printf ("/models/%u/%s", self->positions[i], key) : NULL;
      g_autofree char *label =
          self->n <= MOST_CAPTIONS
              ? gf_model_dup_name (self->models[i], self->context->models, self->context->n_models)
              : NULL;

      gf_node_set_model (gf_node_add_column (table, path, label != NULL ? label : ""),
                         self->models[i]->slot);
    }
  return table;
}

void
gf_compared_set_axis (const GfCompared *self, GfPlot *plot, guint members)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < self->n; i++)
    if (members & (1U << i))
      g_ptr_array_add (names, gf_model_dup_legend (self->models[i], self->context->models,
                                                   self->context->n_models));
  gf_plot_set_axis (plot, GF_Y,
                    &(GfAxis){ .scale = GF_SCALE_CATEGORY,
                               .names = (const char *const *) names->pdata,
                               .n_names = names->len });
}
