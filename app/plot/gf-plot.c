#include "base/gf-format.h"
#include "plot/gf-plot-private.h"

#include <math.h>

const char *
gf_plot_keep_text (GfPlot *self, const char *text)
{
  g_autofree char *tidy = text != NULL ? gf_format_tidy_singles (text) : NULL;

  return tidy != NULL ? g_string_chunk_insert (self->strings, tidy) : NULL;
}

gpointer
gf_plot_keep_block (GfPlot *self, gpointer block)
{
  g_ptr_array_add (self->blocks, block);
  return block;
}

const char *const *
gf_plot_keep_texts (GfPlot *self, const char *const *texts, gsize n)
{
  const char **copy;

  if (texts == NULL)
    return NULL;
  copy = gf_plot_keep_block (self, g_new (const char *, n));
  for (gsize i = 0; i < n; i++)
    copy[i] = gf_plot_keep_text (self, texts[i]);
  return copy;
}

GfPlot *
gf_plot_new (const char *id, const char *title, const char *description)
{
  static const GfAxis plain = { NULL };
  GfPlot *self = g_atomic_rc_box_new0 (GfPlot);

  self->strings = g_string_chunk_new (512);
  self->blocks = g_ptr_array_new_with_free_func (g_free);
  self->bytes = g_ptr_array_new_with_free_func ((GDestroyNotify) g_bytes_unref);
  self->panels = g_array_new (FALSE, FALSE, sizeof (GfPanel));
  self->layers = g_array_new (FALSE, FALSE, sizeof (GfLayer));
  self->id = gf_plot_keep_text (self, id);
  self->title = gf_plot_keep_text (self, title);
  self->description = gf_plot_keep_text (self, description);
  self->aspect = 1.5;
  self->point_size = 1;
  for (GfDirection d = GF_X; d <= GF_Y; d++)
    self->limits[d][0] = self->limits[d][1] = (double) NAN;
  self->axes[GF_X] = self->axes[GF_Y] = &plain;
  return self;
}

GfPlot *
gf_plot_copy (GfPlot *self)
{
  GfPlot *copy = g_atomic_rc_box_new (GfPlot);

  *copy = *self;
  copy->original = gf_plot_ref (self);
  copy->strings = g_string_chunk_new (512);
  copy->blocks = g_ptr_array_new_with_free_func (g_free);
  copy->bytes = g_ptr_array_ref (self->bytes);
  copy->panels = g_array_ref (self->panels);
  copy->layers = g_array_copy (self->layers);
  copy->parts = NULL;
  return copy;
}

GfPlot *
gf_plot_ref (GfPlot *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_plot (gpointer data)
{
  GfPlot *self = data;

  g_string_chunk_free (self->strings);
  g_ptr_array_unref (self->blocks);
  g_ptr_array_unref (self->bytes);
  g_array_unref (self->panels);
  g_array_unref (self->layers);
  g_clear_pointer (&self->parts, g_ptr_array_unref);
  g_clear_pointer (&self->original, gf_plot_unref);
}

void
gf_plot_unref (GfPlot *self)
{
  g_atomic_rc_box_release_full (self, clear_plot);
}

void
gf_plot_set_caption (GfPlot *self, const char *caption)
{
  self->caption = gf_plot_keep_text (self, caption);
}

void
gf_plot_set_note (GfPlot *self, const char *note)
{
  self->note = gf_plot_keep_text (self, note);
}

void
gf_plot_extend_note (GfPlot *self, const char *sentence)
{
  g_autofree char *note =
      self->note != NULL ? g_strconcat (self->note, " ", sentence, NULL) : g_strdup (sentence);

  gf_plot_set_note (self, note);
}

void
gf_plot_set_aspect (GfPlot *self, double aspect)
{
  g_return_if_fail (aspect > 0);
  self->aspect = aspect;
}

void
gf_plot_set_legend_title (GfPlot *self, const char *title)
{
  self->legend_title = gf_plot_keep_text (self, title);
}

void
gf_plot_set_subject (GfPlot *self, const char *subject)
{
  self->subject = gf_plot_keep_text (self, subject);
}

void
gf_plot_set_scope (GfPlot *self, const char *scope)
{
  self->scope = gf_plot_keep_text (self, scope);
}

char *
gf_plot_dup_key (const GfPlot *self)
{
  return g_strjoin ("/", self->scope != NULL ? self->scope : "", self->id, self->subject, NULL);
}

const char *
gf_plot_get_scope (const GfPlot *self)
{
  return self->scope;
}

const char *
gf_plot_get_subject (const GfPlot *self)
{
  return self->subject;
}

const char *
gf_plot_get_id (const GfPlot *self)
{
  return self->id;
}

const char *
gf_plot_get_title (const GfPlot *self)
{
  return self->title;
}

const char *
gf_plot_get_description (const GfPlot *self)
{
  return self->description;
}

const char *
gf_plot_get_caption (const GfPlot *self)
{
  return self->caption;
}

void
gf_plot_set_axis (GfPlot *self, GfDirection direction, const GfAxis *axis)
{
  GfAxis *copy = gf_plot_keep_block (self, g_memdup2 (axis, sizeof *axis));

  copy->label = gf_plot_keep_text (self, axis->label);
  copy->names = gf_plot_keep_texts (self, axis->names, axis->n_names);
  copy->figures = gf_plot_keep_texts (self, axis->figures, axis->n_names);
  copy->figures_title = gf_plot_keep_text (self, axis->figures_title);
  copy->places =
      gf_plot_keep_block (self, g_memdup2 (axis->places, axis->n_names * sizeof *axis->places));
  copy->headings =
      gf_plot_keep_block (self, g_memdup2 (axis->headings, axis->n_names * sizeof *axis->headings));
  if (self->panels->len == 0)
    self->axes[direction] = copy;
  else
    g_array_index (self->panels, GfPanel, self->panels->len - 1).axes[direction] = copy;
}

const char *
gf_plot_get_label (const GfPlot *self, GfDirection direction)
{
  return self->axes[direction]->label;
}

void
gf_plot_add_panel (GfPlot *self, const char *title)
{
  GfPanel panel = { gf_plot_keep_text (self, title) };

  g_array_append_val (self->panels, panel);
}

guint
gf_plot_get_n_panels (const GfPlot *self)
{
  return MAX (self->panels->len, 1);
}

const GfAxis *
gf_plot_get_axis (const GfPlot *self, guint panel, GfDirection direction)
{
  const GfAxis *own = panel < self->panels->len
                          ? g_array_index (self->panels, GfPanel, panel).axes[direction]
                          : NULL;

  return own != NULL ? own : self->axes[direction];
}

gboolean
gf_plot_layer_uses (const GfPlot *self, const GfLayer *layer, GfDirection direction,
                    const GfAxis *axis)
{
  return layer->panel == GF_EVERY_PANEL || gf_plot_get_axis (self, layer->panel, direction) == axis;
}

const GfLayer *
gf_plot_next_layer (const GfPlot *self, guint panel, const GfLayer *layer)
{
  const GfLayer *layers = (const GfLayer *) self->layers->data;

  for (gsize i = layer != NULL ? layer - layers + 1 : 0; i < self->layers->len; i++)
    if (layers[i].panel == GF_EVERY_PANEL || layers[i].panel == (int) panel)
      return &layers[i];
  return NULL;
}

void
gf_extent_init (GfExtent *self)
{
  *self = (GfExtent){ HUGE_VAL, -HUGE_VAL };
}

void
gf_extent_merge (GfExtent *self, const GfExtent *other)
{
  self->low = MIN (self->low, other->low);
  self->high = MAX (self->high, other->high);
  if (other->least_positive > 0
      && (self->least_positive == 0 || other->least_positive < self->least_positive))
    self->least_positive = other->least_positive;
}

void
gf_extent_add (GfExtent *self, const double *values, gsize n)
{
  double low = HUGE_VAL, high = -HUGE_VAL, least_positive = HUGE_VAL;

  for (gsize i = 0; values != NULL && i < n; i++)
    if (isfinite (values[i]))
      {
        double positive = values[i] > 0 ? values[i] : HUGE_VAL;

        low = MIN (low, values[i]);
        high = MAX (high, values[i]);
        least_positive = MIN (least_positive, positive);
      }
  gf_extent_merge (self, &(GfExtent){ low, high, high > 0 ? least_positive : 0 });
}

GfLayer *
gf_plot_append_layer (GfPlot *self, const GfMark *mark)
{
  GfLayer layer = { .panel = (int) self->panels->len - 1, .mark = *mark };

  layer.mark.label = gf_plot_keep_text (self, mark->label);
  gf_extent_init (&layer.extents[GF_X]);
  gf_extent_init (&layer.extents[GF_Y]);
  gf_extent_init (&layer.shades);
  g_array_append_val (self->layers, layer);
  return &g_array_index (self->layers, GfLayer, self->layers->len - 1);
}
