#include "ui/plot/gf-selection.h"

struct _GfSelection
{
  GObject parent_instance;
  GfRowSet *rows;
};

G_DEFINE_FINAL_TYPE (GfSelection, gf_selection, G_TYPE_OBJECT)

static guint changed_signal;

static void
gf_selection_finalize (GObject *object)
{
  gf_row_set_unref (GF_SELECTION (object)->rows);
  G_OBJECT_CLASS (gf_selection_parent_class)->finalize (object);
}

static void
gf_selection_class_init (GfSelectionClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = gf_selection_finalize;
  changed_signal = g_signal_new ("changed", GF_TYPE_SELECTION, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
}

static void
gf_selection_init (GfSelection *self)
{
}

GfSelection *
gf_selection_new (void)
{
  return g_object_new (GF_TYPE_SELECTION, NULL);
}

GfRowSet *
gf_selection_get_rows (GfSelection *self)
{
  return self->rows;
}

void
gf_selection_set_rows (GfSelection *self, GfRowSet *rows)
{
  g_autoptr (GfRowSet) old = self->rows;

  self->rows = gf_row_set_get_size (rows) > 0 ? gf_row_set_ref (rows) : NULL;
  if (self->rows != old)
    g_signal_emit (self, changed_signal, 0);
}
