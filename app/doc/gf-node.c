#include "doc/gf-node-private.h"

#include "plot/gf-plot.h"

/* Reads the arguments that follow @format into a new string at @destination. */
#define PRINT_TO(destination, format)                                                              \
  G_STMT_START                                                                                     \
  {                                                                                                \
    va_list arguments;                                                                             \
    va_start (arguments, format);                                                                  \
    take_text ((destination), g_strdup_vprintf (format, arguments));                               \
    va_end (arguments);                                                                            \
  }                                                                                                \
  G_STMT_END

/* A file's name may be in any encoding, and every reader of a document relies on UTF-8. */
static char *
copy_text (const char *text)
{
  return text != NULL ? g_utf8_make_valid (text, -1) : NULL;
}

static void
take_text (char **destination, char *text)
{
  g_free (*destination);
  *destination = copy_text (text);
  g_free (text);
}

static void
clear_cell (gpointer data)
{
  GfCell *cell = data;

  g_free ((char *) cell->text);
  g_free ((char *) cell->id);
  g_free ((char *) cell->note);
  g_strfreev ((char **) cell->texts);
  g_free ((double *) cell->numbers);
  g_clear_pointer (&cell->plot, gf_plot_unref);
}

static void
clear_choice (gpointer data)
{
  GfChoice *choice = data;

  g_free ((char *) choice->id);
  g_free ((char *) choice->title);
}

static void
clear_node (gpointer data)
{
  GfNode *self = data;

  g_free (self->key);
  g_free (self->text);
  g_free (self->caption);
  g_free (self->explanation);
  g_free (self->formula);
  g_free (self->method);
  g_free (self->sentence);
  g_free (self->card);
  g_free (self->action);
  g_free (self->value);
  g_free ((char *) self->own.id);
  g_free ((char *) self->own.title);
  g_ptr_array_unref (self->children);
  g_clear_pointer (&self->cells, g_array_unref);
  g_clear_pointer (&self->findings, g_ptr_array_unref);
  g_clear_pointer (&self->plot, gf_plot_unref);
  gf_options_unref (self->plot_settings);
  g_clear_pointer (&self->choices, g_array_unref);
}

GfNode *
gf_node_new (const char *key, const char *title)
{
  GfNode *self = g_atomic_rc_box_new0 (GfNode);

  self->kind = GF_NODE_SECTION;
  self->key = g_strdup (key);
  self->text = copy_text (title);
  self->children = g_ptr_array_new_with_free_func ((GDestroyNotify) gf_node_unref);
  return self;
}

GfNode *
gf_node_ref (GfNode *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
gf_node_unref (GfNode *self)
{
  g_atomic_rc_box_release_full (self, clear_node);
}

void
gf_node_append (GfNode *parent, GfNode *child)
{
  if (child != NULL)
    g_ptr_array_add (parent->children, gf_node_ref (child));
}

static GfNode *
add (GfNode *parent, GfNodeKind kind, const char *key, const char *text)
{
  GfNode *self = gf_node_new (key, text);

  self->kind = kind;
  g_ptr_array_add (parent->children, self);
  return self;
}

GfNode *
gf_node_add_section (GfNode *parent, const char *key, const char *title)
{
  return add (parent, GF_NODE_SECTION, key, title);
}

GfNode *
gf_node_add_grid (GfNode *parent)
{
  return add (parent, GF_NODE_GRID, NULL, NULL);
}

GfNode *
gf_node_add_details (GfNode *parent, const char *key, const char *title)
{
  return add (parent, GF_NODE_DETAILS, key, title);
}

GfNode *
gf_node_add_text (GfNode *parent, const char *format, ...)
{
  GfNode *self = add (parent, GF_NODE_TEXT, NULL, NULL);

  PRINT_TO (&self->text, format);
  return self;
}

GfNode *
gf_node_add_note (GfNode *parent, const char *format, ...)
{
  GfNode *self = add (parent, GF_NODE_NOTE, NULL, NULL);

  PRINT_TO (&self->text, format);
  return self;
}

GfNode *
gf_node_add_verdict (GfNode *parent, GfTone tone, const char *format, ...)
{
  GfNode *self = add (parent, GF_NODE_VERDICT, NULL, NULL);

  self->tone = tone;
  PRINT_TO (&self->text, format);
  return self;
}

GfNode *
gf_node_add_code (GfNode *parent, const char *text)
{
  return add (parent, GF_NODE_CODE, NULL, text);
}

GfNode *
gf_node_add_fields (GfNode *parent, const char *key, const char *title)
{
  return add (parent, GF_NODE_FIELDS, key, title);
}

GfNode *
gf_node_add_tiles (GfNode *parent, const char *key)
{
  return add (parent, GF_NODE_TILES, key, NULL);
}

GfNode *
gf_node_add_field (GfNode *parent, const char *key, const char *label, GfCell cell)
{
  GfNode *self = add (parent, GF_NODE_FIELD, key, label);

  gf_node_add_cell (self, cell);
  return self;
}

GfNode *
gf_node_add_table (GfNode *parent, const char *key, const char *title)
{
  return add (parent, GF_NODE_TABLE, key, title);
}

GfNode *
gf_node_add_column (GfNode *table, const char *key, const char *title)
{
  return add (table, GF_NODE_COLUMN, key, title);
}

GfNode *
gf_node_add_row_of (GfNode *table, const char *key, const GfCell *cells, gsize n_cells)
{
  GfNode *self = add (table, GF_NODE_ROW, key, NULL);

  for (gsize i = 0; i < n_cells; i++)
    gf_node_add_cell (self, cells[i]);
  return self;
}

void
gf_node_add_cell (GfNode *row, GfCell cell)
{
  if (row->cells == NULL)
    {
      row->cells = g_array_new (FALSE, FALSE, sizeof (GfCell));
      g_array_set_clear_func (row->cells, clear_cell);
    }

  cell.text = copy_text (cell.text);
  cell.id = copy_text (cell.id);
  cell.note = copy_text (cell.note);
  cell.plot = cell.plot != NULL ? gf_plot_ref (cell.plot) : NULL;
  cell.numbers = g_memdup2 (cell.numbers, cell.n_items * sizeof (double));
  if (cell.texts != NULL)
    {
      char **texts = g_new0 (char *, cell.n_items + 1);

      for (gsize i = 0; i < cell.n_items; i++)
        texts[i] = copy_text (cell.texts[i]);
      cell.texts = (const char *const *) texts;
    }
  g_array_append_val (row->cells, cell);
}

GfNode *
gf_node_add_group (GfNode *table, const char *title)
{
  return add (table, GF_NODE_GROUP, NULL, title);
}

GfNode *
gf_node_add_figure (GfNode *parent, GfPlot *plot)
{
  GfNode *self;

  if (plot == NULL)
    return NULL;
  self = add (parent, GF_NODE_FIGURE, NULL, NULL);
  self->plot = plot;
  return self;
}

void
gf_node_set_plot_settings (GfNode *self, GfOptions *options)
{
  self->plot_settings = gf_options_ref (options);
}

GfNode *
gf_node_add_findings (GfNode *parent, const char *key, const GPtrArray *findings,
                      const char *fix_action)
{
  GfNode *self = add (parent, GF_NODE_FINDINGS, key, NULL);

  self->action = g_strdup (fix_action);
  self->findings = gf_findings_new ();
  if (findings != NULL)
    gf_findings_extend (self->findings, findings);
  gf_findings_sort (self->findings);
  return self;
}

GfNode *
gf_node_add_control (GfNode *parent, const GfParam *param, const char *value)
{
  GfNode *self = add (parent, GF_NODE_CONTROL, NULL, NULL);

  self->param = param;
  self->value = g_strdup (value);
  return self;
}

GfNode *
gf_node_add_column_control (GfNode *parent, const GfParam *param, const char *column,
                            const char *title, const char *value)
{
  GfNode *self = gf_node_add_control (parent, param, value);

  self->own = (GfParam){ gf_param_dup_column_id (param, column), copy_text (title), param->help,
                         GF_PARAM_TEXT };
  return self;
}

void
gf_node_set_range (GfNode *control, double least, double most, double step, gboolean slides)
{
  control->own.type = GF_PARAM_NUMBER;
  control->own.minimum = least;
  control->own.maximum = most;
  control->own.step = step;
  control->slides = slides;
}

void
gf_node_add_choice (GfNode *control, const char *id, const char *title)
{
  GfChoice choice = { g_strdup (id), copy_text (title != NULL ? title : id) };

  if (control->choices == NULL)
    {
      control->choices = g_array_new (TRUE, FALSE, sizeof (GfChoice));
      g_array_set_clear_func (control->choices, clear_choice);
    }
  g_array_append_val (control->choices, choice);
}

GfNode *
gf_node_add_button (GfNode *parent, const char *label, const char *action, const char *target)
{
  GfNode *self = add (parent, GF_NODE_BUTTON, NULL, label);

  self->action = g_strdup (action);
  self->value = copy_text (target);
  return self;
}

GfNode *
gf_node_add_form (GfNode *parent, const char *title, const char *action, const char *start)
{
  GfNode *self = gf_node_add_button (parent, title, action, start);

  self->kind = GF_NODE_FORM;
  return self;
}

GfNode *
gf_node_add_entry (GfNode *form, const char *label, const char *lead, double number)
{
  GfNode *self = gf_node_add_field (form, NULL, label, gf_cell_number (number));

  self->kind = GF_NODE_ENTRY;
  self->value = copy_text (lead);
  return self;
}

GfNode *
gf_node_set_method (GfNode *self, const char *sentence)
{
  if (self != NULL)
    take_text (&self->method, g_strdup (sentence));
  return self;
}

GfNode *
gf_node_explain (GfNode *self, const char *explanation, const char *formula)
{
  if (self != NULL)
    {
      take_text (&self->explanation, g_strdup (explanation));
      take_text (&self->formula, g_strdup (formula));
    }
  return self;
}

GfNode *
gf_node_set_caption (GfNode *self, const char *format, ...)
{
  if (self != NULL)
    PRINT_TO (&self->caption, format);
  return self;
}

GfNode *
gf_node_set_sentence (GfNode *self, const char *format, ...)
{
  if (self != NULL)
    PRINT_TO (&self->sentence, format);
  return self;
}

GfNode *
gf_node_set_model (GfNode *self, guint slot)
{
  if (self != NULL)
    self->model = slot + 1;
  return self;
}

GfNode *
gf_node_set_data_row (GfNode *self, guint32 row)
{
  if (self != NULL)
    self->data_row = row + 1;
  return self;
}

GfNode *
gf_node_emphasise (GfNode *self)
{
  if (self != NULL)
    self->emphasised = TRUE;
  return self;
}

GfNode *
gf_node_indent (GfNode *self)
{
  if (self != NULL)
    self->indented = TRUE;
  return self;
}

GfNode *
gf_node_hide (GfNode *self)
{
  if (self != NULL)
    self->hidden = TRUE;
  return self;
}

static void
collect_plots (const GfNode *self, GPtrArray *plots)
{
  if (self->hidden)
    return;
  if (self->plot != NULL)
    g_ptr_array_add (plots, self->plot);
  for (guint i = 0; i < self->children->len; i++)
    collect_plots (gf_node_get_child (self, i), plots);
}

GPtrArray *
gf_node_list_plots (const GfNode *self)
{
  GPtrArray *plots = g_ptr_array_new ();

  collect_plots (self, plots);
  return plots;
}

const GfCell *
gf_node_get_cell (const GfNode *self, guint index)
{
  static const GfCell none = { .kind = GF_CELL_NONE };

  if (self->cells == NULL || index >= self->cells->len)
    return &none;
  return &g_array_index (self->cells, GfCell, index);
}

static gboolean
has_column_for_people (const GfNode *table)
{
  for (guint i = 0; i < table->children->len; i++)
    {
      const GfNode *child = gf_node_get_child (table, i);

      if (child->kind == GF_NODE_COLUMN && gf_node_is_shown (child, FALSE))
        return TRUE;
    }
  return FALSE;
}

static gboolean
has_content (const GfNode *self, gboolean interactive)
{
  for (guint i = 0; i < self->children->len; i++)
    {
      const GfNode *child = gf_node_get_child (self, i);

      if (child->kind != GF_NODE_COLUMN && child->kind != GF_NODE_GROUP
          && gf_node_is_shown (child, interactive))
        return TRUE;
    }
  return FALSE;
}

gboolean
gf_node_is_shown (const GfNode *self, gboolean interactive)
{
  if (self->hidden)
    return FALSE;

  switch (self->kind)
    {
    case GF_NODE_SECTION:
      return self->caption != NULL || has_content (self, interactive);
    case GF_NODE_GRID:
    case GF_NODE_DETAILS:
    case GF_NODE_FIELDS:
    case GF_NODE_TILES:
      return has_content (self, interactive);
    case GF_NODE_TABLE:
      return has_column_for_people (self) && has_content (self, interactive);
    case GF_NODE_FINDINGS:
      return self->findings->len > 0;
    case GF_NODE_CONTROL:
    case GF_NODE_FORM:
    case GF_NODE_ENTRY:
    case GF_NODE_BUTTON:
      return interactive;
    case GF_NODE_FIELD:
      return self->text != NULL
             && (gf_node_get_cell (self, 0)->kind != GF_CELL_NONE
                 || gf_node_get_cell (self, 0)->model != 0);
    case GF_NODE_COLUMN:
      return self->text != NULL || self->model != 0;
    case GF_NODE_FIGURE:
    case GF_NODE_ROW:
      return TRUE;
    default:
      return self->text != NULL;
    }
}

GfTone
gf_severity_get_tone (GfSeverity severity)
{
  static const GfTone tones[] = { GF_TONE_PROBLEM, GF_TONE_CAUTION, GF_TONE_PLAIN };

  return tones[severity];
}

const char *
gf_node_get_name (const GfNode *self)
{
  for (guint i = 0; self->kind == GF_NODE_ROW && self->cells != NULL && i < self->cells->len; i++)
    if (gf_node_get_cell (self, i)->kind == GF_CELL_TEXT)
      return gf_node_get_cell (self, i)->text;
  return self->kind == GF_NODE_VERDICT ? NULL : self->text;
}
