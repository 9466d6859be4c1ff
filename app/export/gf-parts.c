#include "export/gf-output.h"

#include "base/gf-format.h"
#include "base/gf-parallel.h"

#include <glib/gi18n.h>
#include <math.h>

#define LONE_FIGURE_WIDTH 380.0
#define TALLEST_FIGURE 600.0
#define POINTS_PER_INCH 72.0

typedef struct
{
  GArray *parts;
  int digits;
  gboolean with_figures;
} Flattening;

static void flatten (Flattening *flat, const GfNode *node, guint level);

static void
clear_part (gpointer data)
{
  GfPart *part = data;

  g_clear_pointer (&part->table, gf_tabular_free);
  for (guint i = 0; i < part->n_figures; i++)
    {
      g_clear_pointer (&part->figures[i].options, gf_options_unref);
      g_clear_pointer (&part->figures[i].image, g_bytes_unref);
    }
}

static void
add_part (Flattening *flat, GfPart part)
{
  if (part.text != NULL || part.model != 0 || part.table != NULL || part.n_figures > 0)
    g_array_append_val (flat->parts, part);
}

static void
flatten_children (Flattening *flat, const GfNode *node, guint level)
{
  for (guint i = 0; i < node->children->len; i++)
    flatten (flat, gf_node_get_child (node, i), level);
}

static void
add_title (Flattening *flat, const GfNode *node, GfPartKind kind, guint level)
{
  const char *text = node->text == NULL && node->model != 0 ? "" : node->text;

  add_part (flat, (GfPart){ kind, text, .level = level, .model = node->model });
  add_part (flat, (GfPart){ GF_PART_CAPTION, node->caption });
}

static void
add_section (Flattening *flat, const GfNode *node, guint level)
{
  guint first_child;
  guint start = flat->parts->len;

  add_title (flat, node, GF_PART_HEADING, level);
  first_child = flat->parts->len;
  flatten_children (flat, node, level == 0 || node->text != NULL ? level + 1 : level);

  /* Without its figures, a section may be left with a heading over nothing. */
  if (flat->parts->len == first_child && level > 0 && node->model == 0 && !flat->with_figures)
    g_array_set_size (flat->parts, start);
}

static void
add_table (Flattening *flat, const GfNode *node, guint level)
{
  GfTabular *table = gf_tabular_new (node, flat->digits);

  add_title (flat, node, GF_PART_LABEL, level);
  if (table->n_lines == 0)
    gf_tabular_free (table);
  else
    {
      add_part (flat, (GfPart){ GF_PART_TABLE, .table = table });
      for (guint i = 0; i < table->footnotes->len; i++)
        add_part (flat, (GfPart){ GF_PART_NOTE, table->footnotes->pdata[i] });
    }
  flatten_children (flat, node, level);
}

static void
set_option (GfFigure *figure, const GfParam *param, const char *value)
{
  g_autoptr (GfOptions) before = figure->options;

  figure->options = gf_options_with (before, param->id, value);
}

static GfFigure
make_figure (const GfNode *node, double width)
{
  GfFigure figure = { .plot = node->plot };

  figure.caption = node->caption != NULL ? node->caption : gf_plot_get_caption (node->plot);
  set_option (&figure, &gf_param_plot_unit, "in");
  set_option (&figure, &gf_param_plot_width, gf_format_exact (width / POINTS_PER_INCH).text);
  set_option (&figure, &gf_param_plot_resolution, "200");
  set_option (&figure, &gf_param_plot_font_size, width < LONE_FIGURE_WIDTH ? "7" : "8");
  gf_plot_get_size (figure.plot, figure.options, &figure.width, &figure.height);
  if (figure.height > TALLEST_FIGURE)
    {
      figure.height = TALLEST_FIGURE;
      set_option (&figure, &gf_param_plot_height,
                  gf_format_exact (TALLEST_FIGURE / POINTS_PER_INCH).text);
    }
  return figure;
}

/* @second may be NULL. */
static void
add_figures (Flattening *flat, const GfNode *first, const GfNode *second, guint level)
{
  double half = (GF_TEXT_WIDTH - GF_FIGURE_GAP) / 2;

  if (!flat->with_figures)
    return;
  if (second == NULL)
    add_part (flat, (GfPart){ GF_PART_FIGURES, .n_figures = 1,
                              .figures = { make_figure (first, LONE_FIGURE_WIDTH) } });
  else
    add_part (flat, (GfPart){ GF_PART_FIGURES, .n_figures = 2,
                              .figures = { make_figure (first, half), make_figure (second, half) } });

  flatten_children (flat, first, level);
  if (second != NULL)
    flatten_children (flat, second, level);
}

static gboolean
is_figure (const GfNode *node)
{
  return node->kind == GF_NODE_FIGURE && !node->hidden;
}

static void
add_grid (Flattening *flat, const GfNode *grid, guint level)
{
  for (guint i = 0; i < grid->children->len; i++)
    {
      const GfNode *child = gf_node_get_child (grid, i);

      if (i + 1 < grid->children->len && is_figure (child)
          && is_figure (gf_node_get_child (grid, i + 1)))
        add_figures (flat, child, gf_node_get_child (grid, ++i), level);
      else
        flatten (flat, child, level);
    }
}

static void
add_findings (Flattening *flat, const GfNode *node)
{
  static const char *const leads[] = { N_ ("Problem:"), N_ ("Caution:"), N_ ("Note:") };

  for (guint i = 0; i < node->findings->len; i++)
    {
      const GfFinding *finding = node->findings->pdata[i];

      add_part (flat, (GfPart){ GF_PART_CALLOUT, finding->text, _ (leads[finding->severity]),
                                .tone = gf_severity_get_tone (finding->severity) });
      if (finding->fix != NULL && g_strcmp0 (node->action, GF_ACTION_ADD_MODEL) == 0)
        {
          add_part (flat, (GfPart){ GF_PART_NOTE, _ ("A model to try:") });
          add_part (flat, (GfPart){ GF_PART_CODE, finding->fix });
        }
    }
}

static void
flatten (Flattening *flat, const GfNode *node, guint level)
{
  if (level > 0 && !gf_node_is_shown (node, FALSE))
    return;

  switch (node->kind)
    {
    case GF_NODE_SECTION:
    case GF_NODE_DETAILS:
      add_section (flat, node, level);
      break;
    case GF_NODE_GRID:
      add_grid (flat, node, level);
      break;
    case GF_NODE_TEXT:
      add_part (flat, (GfPart){ GF_PART_TEXT, node->text });
      break;
    case GF_NODE_NOTE:
      add_part (flat, (GfPart){ GF_PART_NOTE, node->text });
      break;
    case GF_NODE_CODE:
      add_part (flat, (GfPart){ GF_PART_CODE, node->text });
      add_part (flat, (GfPart){ GF_PART_NOTE, node->caption });
      break;
    case GF_NODE_VERDICT:
      add_part (flat, (GfPart){ GF_PART_CALLOUT, node->caption != NULL ? node->caption : "",
                                node->text, .tone = node->tone });
      flatten_children (flat, node, level);
      break;
    case GF_NODE_FIELDS:
    case GF_NODE_TILES:
    case GF_NODE_TABLE:
      add_table (flat, node, level);
      break;
    case GF_NODE_FIGURE:
      add_figures (flat, node, NULL, level);
      break;
    case GF_NODE_FINDINGS:
      add_findings (flat, node);
      break;
    default:
      break;
    }
}

GArray *
gf_parts_new (const GfNode *document, int digits, gboolean with_figures)
{
  Flattening flat = { g_array_new (FALSE, FALSE, sizeof (GfPart)), digits, with_figures };

  g_array_set_clear_func (flat.parts, clear_part);
  flatten (&flat, document, 0);
  return flat.parts;
}

typedef struct
{
  GPtrArray *figures;
  const GfPlotFormat *format;
  GError **errors;
} Rendering;

static void
render_figure (gsize task, guint worker, gpointer data)
{
  const Rendering *job = data;
  GfFigure *figure = job->figures->pdata[task];

  figure->image = job->format->write (figure->plot, figure->options, &job->errors[task]);
}

gboolean
gf_parts_render (GArray *parts, const GfPlotFormat *format, GfProgress *progress, GError **error)
{
  g_autoptr (GPtrArray) figures = g_ptr_array_new ();
  g_autofree GError **errors = NULL;
  gboolean done;

  for (guint p = 0; p < parts->len; p++)
    for (guint i = 0; i < g_array_index (parts, GfPart, p).n_figures; i++)
      g_ptr_array_add (figures, &g_array_index (parts, GfPart, p).figures[i]);

  errors = g_new0 (GError *, figures->len);
  done = gf_parallel_for (figures->len, render_figure, &(Rendering){ figures, format, errors },
                          progress, error);
  for (guint i = 0; i < figures->len; i++)
    if (errors[i] != NULL)
      {
        g_propagate_error (done ? error : NULL, errors[i]);
        done = FALSE;
      }
  return done;
}

guint32
gf_tone_get_ink (GfTone tone)
{
  static const guint32 inks[] = { 0x1c63b7, 0x1a7f4b, 0x9a6700, 0xc01c28 };

  return inks[tone];
}

guint32
gf_tone_get_wash (GfTone tone)
{
  static const guint32 washes[] = { 0xeef4fc, 0xecf8f0, 0xfdf6e0, 0xfdeeee };

  return washes[tone];
}

static guint32
pack (GfRgb colour)
{
  return (guint32) (lround (255 * colour.red) << 16 | lround (255 * colour.green) << 8
                    | lround (255 * colour.blue));
}

guint32
gf_model_get_colour (guint model)
{
  return pack (gf_palette_get (gf_colour_series (model - 1), GF_THEME_LIGHT));
}

guint32
gf_model_get_letter_colour (guint model)
{
  return pack (
      gf_palette_get_text_on (gf_palette_get (gf_colour_series (model - 1), GF_THEME_LIGHT)));
}
