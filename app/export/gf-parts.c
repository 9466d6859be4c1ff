#include "export/gf-output.h"

#include "base/gf-format.h"
#include "base/gf-parallel.h"
#include "plot/gf-figure.h"
#include "plot/gf-plot-settings.h"

#include <glib/gi18n.h>
#include <math.h>

#define LONE_FIGURE_WIDTH 320.0
#define TALLEST_COLUMN 400.0
#define TALLEST_FIGURE 600.0
#define POINTS_PER_INCH 72.0

typedef struct
{
  GArray *parts;
  int digits;
  GfMedium medium;
  GfOptions *plot_settings;
  gboolean is_numbered;
  const char *subject; /* The title of the nearest section that has one. */
  gboolean in_column;
  gboolean left_over; /* Alone after pairs, whose size it keeps. */
} Flattening;

static void flatten (Flattening *flat, const GfNode *node, guint level);

static void
clear_part (gpointer data)
{
  GfDocumentPart *part = data;

  g_free (part->numbered);
  g_clear_pointer (&part->table, gf_tabular_free);
  g_clear_pointer (&part->figure.options, gf_options_unref);
  g_clear_pointer (&part->figure.image, g_bytes_unref);
}

static void
add_part (Flattening *flat, GfDocumentPart part)
{
  part.in_column = flat->in_column;
  if (part.text != NULL || part.kind >= GF_DOCUMENT_PART_TABLE)
    g_array_append_val (flat->parts, part);
}

static void
flatten_children (Flattening *flat, const GfNode *node, guint level)
{
  for (guint i = 0; i < node->children->len; i++)
    flatten (flat, gf_node_get_child (node, i), level);
}

static void
add_title (Flattening *flat, const GfNode *node, GfDocumentPartKind kind, guint level)
{
  const char *text = node->text == NULL && node->model != 0 ? "" : node->text;

  add_part (flat, (GfDocumentPart){ kind, text, .level = level, .model = node->model });
  add_part (flat, (GfDocumentPart){ GF_DOCUMENT_PART_CAPTION, node->caption });
}

static void
add_section (Flattening *flat, const GfNode *node, guint level)
{
  guint first_child;
  guint start = flat->parts->len;
  const char *outer_subject = flat->subject;

  if (!node->is_headless)
    add_title (flat, node, GF_DOCUMENT_PART_HEADING, level);
  first_child = flat->parts->len;
  flat->subject = node->text != NULL ? node->text : outer_subject;
  flatten_children (flat, node,
                    level == 0 || (node->text != NULL && !node->is_headless) ? level + 1 : level);
  flat->subject = outer_subject;

  /* Without its figures, a section may be left with a heading over nothing. */
  if (flat->parts->len == first_child && level > 0 && node->model == 0
      && flat->medium == GF_MEDIUM_TEXT)
    g_array_set_size (flat->parts, start);
}

/* Counted from the parts, since those of a layout that was tried may have been taken back. */
static guint
get_next_number (const Flattening *flat, GfDocumentPartKind kind)
{
  for (guint i = flat->parts->len; i-- > 0;)
    {
      const GfDocumentPart *part = &g_array_index (flat->parts, GfDocumentPart, i);

      if (part->kind == kind && part->number > 0)
        return part->number + 1;
    }
  return 1;
}

static void
add_numbered_title (Flattening *flat, const GfNode *node)
{
  const char *title = node->text != NULL ? node->text : flat->subject;
  GfDocumentPart part = { GF_DOCUMENT_PART_LABEL, .model = node->model };

  part.number = get_next_number (flat, part.kind);
  part.text = part.numbered =
      g_strdup_printf (_ ("Table %u. %s"), part.number, title != NULL ? title : "");
  add_part (flat, part);
  add_part (flat, (GfDocumentPart){ GF_DOCUMENT_PART_CAPTION, node->caption });
}

/* A few values without a title belong to the words round them, and get no number. */
static void
add_table (Flattening *flat, const GfNode *node, guint level)
{
  GfTabular *table = gf_tabular_new (node, flat->digits);

  if (flat->is_numbered && table->n_lines > 0
      && (node->kind != GF_NODE_FIELDS || node->text != NULL))
    add_numbered_title (flat, node);
  else
    add_title (flat, node, GF_DOCUMENT_PART_LABEL, level);
  if (table->n_lines == 0)
    gf_tabular_free (table);
  else
    {
      add_part (flat, (GfDocumentPart){ GF_DOCUMENT_PART_TABLE, .table = table });
      for (guint i = 0; i < table->footnotes->len; i++)
        add_part (flat, (GfDocumentPart){ GF_DOCUMENT_PART_NOTE, table->footnotes->pdata[i] });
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
make_figure (const Flattening *flat, const GfNode *node, double width)
{
  GfFigure figure = { .plot = node->plot, .options = gf_options_ref (flat->plot_settings) };

  figure.caption = node->caption != NULL ? node->caption : gf_plot_get_caption (node->plot);
  if (flat->is_numbered && gf_figure_get_plots (node->plot) == NULL)
    set_option (&figure, &gf_param_plot_title, "");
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

/* The title leaves the picture for the caption, where it can be edited. */
static void
number_figure (const Flattening *flat, GfDocumentPart *part)
{
  const GfPlot *plot = part->figure.plot;
  const char *title = gf_plot_lookup_setting (plot, flat->plot_settings, &gf_param_plot_title);
  g_autoptr (GString) words = g_string_new (NULL);
  const GPtrArray *plots = gf_figure_get_plots (plot);

  for (guint i = 0; plots != NULL && i < plots->len; i++)
    g_string_append_printf (words, "%s%s %s", i > 0 ? "; " : "",
                            gf_figure_get_letter (plot, flat->plot_settings, i).text,
                            gf_plot_get_title (plots->pdata[i]));
  if (plots == NULL)
    g_string_assign (words, title != NULL && *title != '\0' ? title : gf_plot_get_title (plot));
  if (words->len > 0 && strchr (".?!", words->str[words->len - 1]) == NULL)
    g_string_append_c (words, '.');
  part->number = get_next_number (flat, part->kind);
  part->figure.title = part->numbered =
      g_strdup_printf (_ ("Figure %u. %s"), part->number, words->str);
}

static void
add_figure (Flattening *flat, const GfNode *node, guint level)
{
  GfDocumentPart part = { GF_DOCUMENT_PART_FIGURE };
  GfFigure figure;

  if (flat->medium == GF_MEDIUM_TEXT)
    return;
  figure = make_figure (flat, node,
                        flat->in_column || flat->left_over ? GF_COLUMN_WIDTH : LONE_FIGURE_WIDTH);

  /* A tall one has panels or many labels, which want the whole width. */
  if (!flat->in_column
      && (figure.height > 1.05 * figure.width || node->emphasised
          || gf_figure_get_plots (node->plot) != NULL))
    {
      gf_options_unref (figure.options);
      figure = make_figure (flat, node, GF_TEXT_WIDTH);
    }
  part.figure = figure;
  if (flat->is_numbered)
    number_figure (flat, &part);
  add_part (flat, part);
  flatten_children (flat, node, level);
}

GfTextMeasurer
gf_part_get_ruler (const GfDocumentPart *part)
{
  double width = gf_part_get_width (part);

  return (GfTextMeasurer){ width, GF_DIGIT_WIDTH, GF_CELL_GAP,
                           part->in_column || part->table->n_columns > 3 ? width : 0.62 * width };
}

/* Roughly, in points; infinite for a table that needs the whole width. */
static double
estimate_height (const GfDocumentPart *part)
{
  g_autoptr (GArray) slices = NULL;
  GfTextMeasurer ruler;

  if (part->kind == GF_DOCUMENT_PART_FIGURE)
    return part->figure.height + 30;
  if (part->kind != GF_DOCUMENT_PART_TABLE)
    return 20 + 12 * GF_DIGIT_WIDTH * gf_text_count_places (part->text) / GF_COLUMN_WIDTH;
  ruler = gf_part_get_ruler (part);
  slices = gf_slices_new (part->table, &ruler);
  return slices->len > 1 ? HUGE_VAL : 16.0 * part->table->n_lines;
}

/* Adds @node as a column, and returns whether it suits one. */
static gboolean
add_column (Flattening *flat, const GfNode *node, GfDocumentPartKind side, guint level)
{
  guint first = flat->parts->len + 1;
  double height = 0;

  add_part (flat, (GfDocumentPart){ side });
  flat->in_column = TRUE;
  flatten (flat, node, level);
  flat->in_column = FALSE;
  for (guint i = first; i < flat->parts->len; i++)
    height += estimate_height (&g_array_index (flat->parts, GfDocumentPart, i));
  return height > 0 && height < TALLEST_COLUMN;
}

static gboolean
try_columns (Flattening *flat, const GfNode *left, const GfNode *right, guint level)
{
  guint start = flat->parts->len;

  if (flat->medium == GF_MEDIUM_COLUMNS && !flat->in_column
      && add_column (flat, left, GF_DOCUMENT_PART_LEFT, level)
      && add_column (flat, right, GF_DOCUMENT_PART_RIGHT, level))
    {
      add_part (flat, (GfDocumentPart){ GF_DOCUMENT_PART_END });
      return TRUE;
    }
  g_array_set_size (flat->parts, start);
  return FALSE;
}

static void
add_grid (Flattening *flat, const GfNode *grid, guint level)
{
  g_autoptr (GPtrArray) items = g_ptr_array_new ();

  for (guint i = 0; i < grid->children->len; i++)
    if (gf_node_is_shown (gf_node_get_child (grid, i), FALSE))
      g_ptr_array_add (items, gf_node_get_child (grid, i));

  for (guint i = 0, n_pairs = 0; i < items->len; i++)
    if (i + 1 < items->len && try_columns (flat, items->pdata[i], items->pdata[i + 1], level))
      {
        n_pairs++;
        i++;
      }
    else
      {
        flat->left_over = n_pairs > 0 && i + 1 == items->len;
        flatten (flat, items->pdata[i], level);
        flat->left_over = FALSE;
      }
}

static void
add_findings (Flattening *flat, const GfNode *node)
{
  static const char *const leads[] = { N_ ("Problem:"), N_ ("Caution:"), N_ ("Note:") };

  for (guint i = 0; i < node->findings->len; i++)
    {
      const GfFinding *finding = node->findings->pdata[i];

      add_part (flat, (GfDocumentPart){ GF_DOCUMENT_PART_CALLOUT, finding->text,
                                        _ (leads[finding->severity]),
                                        .tone = gf_severity_get_tone (finding->severity) });
      if (finding->fix != NULL && g_strcmp0 (node->action, GF_ACTION_ADD_MODEL) == 0
          && !gf_findings_offer (node->findings, i, finding->fix))
        {
          add_part (flat, (GfDocumentPart){ GF_DOCUMENT_PART_NOTE, _ ("A model to try:") });
          add_part (flat, (GfDocumentPart){ GF_DOCUMENT_PART_CODE, finding->fix });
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
      add_part (flat, (GfDocumentPart){ GF_DOCUMENT_PART_TEXT, node->text });
      break;
    case GF_NODE_NOTE:
      add_part (flat, (GfDocumentPart){ GF_DOCUMENT_PART_NOTE, node->text });
      break;
    case GF_NODE_CODE:
      add_part (flat, (GfDocumentPart){ GF_DOCUMENT_PART_CODE, node->text });
      add_part (flat, (GfDocumentPart){ GF_DOCUMENT_PART_NOTE, node->caption });
      break;
    case GF_NODE_VERDICT:
      add_part (flat, (GfDocumentPart){ GF_DOCUMENT_PART_CALLOUT,
                                        node->caption != NULL ? node->caption : "", node->text,
                                        .tone = node->tone });
      flatten_children (flat, node, level);
      break;
    case GF_NODE_FIELDS:
    case GF_NODE_TILES:
    case GF_NODE_TABLE:
      add_table (flat, node, level);
      break;
    case GF_NODE_FIGURE:
      add_figure (flat, node, level);
      break;
    case GF_NODE_FINDINGS:
      add_findings (flat, node);
      break;
    default:
      break;
    }
}

static gboolean
leads_on (const GfDocumentPart *part)
{
  if (part->kind <= GF_DOCUMENT_PART_CAPTION)
    return TRUE;
  if (part->kind != GF_DOCUMENT_PART_NOTE && part->kind != GF_DOCUMENT_PART_CALLOUT)
    return FALSE;
  if (part[1].kind == GF_DOCUMENT_PART_CODE)
    return TRUE;
  return part[-1].kind <= GF_DOCUMENT_PART_CAPTION && part[1].kind >= GF_DOCUMENT_PART_TABLE
         && part[1].kind <= GF_DOCUMENT_PART_LEFT;
}

double
gf_part_estimate_room (const GfDocumentPart *part)
{
  double room = 0, columns[2] = { 0 };

  for (; part->leads_on; part++)
    room += estimate_height (part);
  if (part->kind == GF_DOCUMENT_PART_TABLE)
    return room + 16.0 * MIN (part->table->n_lines + 1, GF_SHORT_TABLE);
  if (part->kind != GF_DOCUMENT_PART_LEFT)
    return room + estimate_height (part);
  for (guint side = 0; (++part)->kind != GF_DOCUMENT_PART_END;
       side += part->kind == GF_DOCUMENT_PART_RIGHT)
    columns[side] += part->in_column ? estimate_height (part) : 0;
  return room + MAX (columns[0], columns[1]);
}

GArray *
gf_parts_new (const GfNode *document, int digits, GfMedium medium)
{
  Flattening flat = { g_array_new (FALSE, FALSE, sizeof (GfDocumentPart)), digits, medium,
                      document->plot_settings, document->is_numbered };

  g_array_set_clear_func (flat.parts, clear_part);
  flatten (&flat, document, 0);
  for (guint i = 1; i + 1 < flat.parts->len; i++)
    g_array_index (flat.parts, GfDocumentPart, i).leads_on =
        leads_on (&g_array_index (flat.parts, GfDocumentPart, i));
  for (guint i = 0; i + 1 < flat.parts->len; i++)
    {
      GfDocumentPart *part = &g_array_index (flat.parts, GfDocumentPart, i);

      part->has_note =
          part->kind == GF_DOCUMENT_PART_TABLE && part[1].kind == GF_DOCUMENT_PART_NOTE;
    }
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
    if (g_array_index (parts, GfDocumentPart, p).kind == GF_DOCUMENT_PART_FIGURE)
      g_ptr_array_add (figures, &g_array_index (parts, GfDocumentPart, p).figure);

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
