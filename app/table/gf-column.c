#include "base/gf-format.h"
#include "base/gf-memory.h"
#include "base/gf-simd.h"
#include "base/gf-sort.h"
#include "table/gf-column-private.h"
#include "table/gf-value-set.h"

#include <glib/gi18n.h>
#include <math.h>

#define MILLISECONDS_A_DAY 86400000

static gsize
get_cell_size (GfColumnType type)
{
  return type == GF_COLUMN_CATEGORY ? sizeof (gint32) : sizeof (double);
}

static GfColumn *
new_column (const char *name, GfColumnType type, GBytes *bytes)
{
  GfColumn *self = g_atomic_rc_box_new0 (GfColumn);

  self->name = g_strdup (name);
  self->type = type;
  self->bytes = g_bytes_ref (bytes);
  self->n_rows = g_bytes_get_size (bytes) / get_cell_size (type);
  return self;
}

GfColumn *
gf_column_new_numbers (const char *name, GfColumnType type, GBytes *values)
{
  g_return_val_if_fail (type != GF_COLUMN_CATEGORY, NULL);

  return new_column (name, type, values);
}

GfColumn *
gf_column_new_categories (const char *name, GBytes *codes, const char *const *levels,
                          guint n_levels)
{
  GfColumn *self = new_column (name, GF_COLUMN_CATEGORY, codes);

  self->levels = g_ptr_array_new_full (n_levels, g_free);
  for (guint i = 0; i < n_levels; i++)
    g_ptr_array_add (self->levels, g_strdup (levels[i]));
  return self;
}

/* A column that is like @model in all but its cells. */
static GfColumn *
new_like (const GfColumn *model, const char *name, GBytes *bytes)
{
  GfColumn *self = new_column (name, model->type, bytes);

  self->levels = model->levels != NULL ? g_ptr_array_ref (model->levels) : NULL;
  self->refusal = g_strdup (model->refusal);
  self->label = g_strdup (model->label);
  self->unit = g_strdup (model->unit);
  self->case_weight = model->case_weight;
  self->ordered = model->ordered;
  return self;
}

GfColumn *
gf_column_new_renamed (GfColumn *column, const char *name)
{
  GfColumn *self = new_like (column, name, column->bytes);

  self->bounds = column->bounds != NULL ? g_bytes_ref (column->bounds) : NULL;
  self->n_missing_plus_one = (gsize) g_atomic_pointer_get (&column->n_missing_plus_one);
  return self;
}

GfColumn *
gf_column_new_picked (const GfColumn *column, const guint32 *rows, gsize n_rows, GError **error)
{
  const double *numbers = gf_column_get_numbers (column);
  const gint32 *codes = gf_column_get_codes (column);
  gpointer cells = gf_memory_alloc (n_rows, get_cell_size (column->type), error);
  g_autoptr (GBytes) bytes = NULL;
  g_autoptr (GfColumn) self = NULL;
  gint8 *bounds;

  if (cells == NULL)
    return NULL;
  for (gsize i = 0; i < n_rows && numbers != NULL; i++)
    ((double *) cells)[i] = numbers[rows[i]];
  for (gsize i = 0; i < n_rows && codes != NULL; i++)
    ((gint32 *) cells)[i] = codes[rows[i]];

  bytes = g_bytes_new_take (cells, n_rows * get_cell_size (column->type));
  self = new_like (column, column->name, bytes);
  if (column->bounds == NULL)
    return g_steal_pointer (&self);
  if ((bounds = gf_memory_new (gint8, n_rows, error)) == NULL)
    return NULL;
  for (gsize i = 0; i < n_rows; i++)
    bounds[i] = gf_column_get_bounds (column)[rows[i]];
  self->bounds = g_bytes_new_take (bounds, n_rows);
  return g_steal_pointer (&self);
}

GfColumn *
gf_column_new_head (const GfColumn *column, gsize n_rows)
{
  g_autoptr (GBytes) bytes = g_bytes_new_from_bytes (
      column->bytes, 0, MIN (n_rows, column->n_rows) * get_cell_size (column->type));
  GfColumn *self = new_like (column, column->name, bytes);

  self->bounds = column->bounds != NULL ? g_bytes_ref (column->bounds) : NULL;
  return self;
}

GfColumn *
gf_column_new_recoded (const GfColumn *column, const gint32 *map, const GPtrArray *levels,
                       GError **error)
{
  const gint32 *old = gf_column_get_codes (column);
  gint32 *codes = gf_memory_new (gint32, column->n_rows, error);
  g_autoptr (GBytes) bytes = NULL;

  if (codes == NULL)
    return NULL;
  for (gsize row = 0; row < column->n_rows; row++)
    codes[row] = old[row] == GF_NO_LEVEL ? GF_NO_LEVEL : map[old[row]];

  bytes = g_bytes_new_take (codes, column->n_rows * sizeof *codes);
  return gf_column_new_categories (column->name, bytes, (const char *const *) levels->pdata,
                                   levels->len);
}

GfColumn *
gf_column_new_case_weight (GfColumn *column, GfCaseWeight kind)
{
  GfColumn *self = gf_column_new_renamed (column, column->name);

  self->case_weight = kind;
  return self;
}

GfCaseWeight
gf_column_get_case_weight (const GfColumn *self)
{
  return self->case_weight;
}

GfColumn *
gf_column_new_bounded (GfColumn *column, GBytes *bounds)
{
  GfColumn *self = gf_column_new_renamed (column, column->name);

  g_clear_pointer (&self->bounds, g_bytes_unref);
  self->bounds = g_bytes_ref (bounds);
  return self;
}

const gint8 *
gf_column_get_bounds (const GfColumn *self)
{
  return self->bounds != NULL ? g_bytes_get_data (self->bounds, NULL) : NULL;
}

gboolean
gf_column_check_exact (const GfColumn *self, GError **error)
{
  if (self->bounds != NULL)
    g_set_error (
        error, GF_ERROR, GF_ERROR_MODEL,
        _ ("“%s” has cells that are only bounds, so it can only be a response. To use it "
           "here, undo that choice, and let those cells stand for the limit or half of it."),
        self->name);
  return self->bounds == NULL;
}

GfColumn *
gf_column_new_ordered (GfColumn *column, gboolean ordered)
{
  GfColumn *self = gf_column_new_renamed (column, column->name);

  self->ordered = ordered && column->type == GF_COLUMN_CATEGORY;
  return self;
}

gboolean
gf_column_is_ordered (const GfColumn *self)
{
  return self->ordered;
}

GfColumn *
gf_column_new_undecided (GfColumn *column, const char *refusal)
{
  GfColumn *self = gf_column_new_renamed (column, column->name);

  g_free (self->refusal);
  self->refusal = g_strdup (refusal);
  return self;
}

static void
set_words (char **field, const char *text)
{
  g_autofree char *line = g_utf8_make_valid (text != NULL ? text : "", -1);

  g_free (*field);
  g_strstrip (g_strdelimit (line, "\t\r\n", ' '));
  *field = line[0] != '\0' ? g_steal_pointer (&line) : NULL;
}

GfColumn *
gf_column_new_labelled (GfColumn *column, const char *label, const char *unit)
{
  GfColumn *self = gf_column_new_renamed (column, column->name);

  set_words (&self->label, label);
  set_words (&self->unit, unit);
  return self;
}

char *
gf_column_dup_date_text (double days)
{
  gint64 moment = fabs (days) < 1e7 ? llround (days * MILLISECONDS_A_DAY) : 0;
  double day = floor ((double) moment / MILLISECONDS_A_DAY);
  int time = (int) (moment - (gint64) day * MILLISECONDS_A_DAY);
  char fraction[8] = "";

  if (time == 0)
    return g_strdup (gf_format_date (moment != 0 ? day : round (days)).text);
  if (time % 1000 != 0)
    g_snprintf (fraction, sizeof fraction, ".%03d", time % 1000);
  return g_strdup_printf ("%s %02d:%02d:%02d%s", gf_format_date (day).text, time / 3600000,
                          time / 60000 % 60, time / 1000 % 60, fraction);
}

/* Levels go into model text and files, so they never follow the locale. */
static char *
dup_level_text (GfColumnType type, double value)
{
  return type == GF_COLUMN_DATE ? gf_column_dup_date_text (value)
                                : g_strdup (gf_format_exact (value + 0.0).text);
}

/* Numbers the distinct values as they come, and then again in rising order. */
static gboolean
encode_values (const GfColumn *column, gint32 *codes, GPtrArray *levels, GError **error)
{
  const double *values = gf_column_get_numbers (column);
  g_autoptr (GfValueSet) set = gf_value_set_new ();
  g_autofree guint32 *order = NULL;
  g_autofree gint32 *ranks = NULL;

  for (gsize row = 0; row < column->n_rows; row++)
    if (isnan (values[row]))
      codes[row] = GF_NO_LEVEL;
    else if ((codes[row] = gf_value_set_add (set, values[row], error)) < 0)
      return FALSE;

  if ((order = gf_sort_order (set->values, set->size, NULL, error)) == NULL
      || (ranks = gf_memory_new (gint32, set->size, error)) == NULL)
    return FALSE;
  for (guint rank = 0; rank < set->size; rank++)
    {
      ranks[order[rank]] = (gint32) rank;
      g_ptr_array_add (levels, dup_level_text (column->type, set->values[order[rank]]));
    }
  for (gsize row = 0; row < column->n_rows; row++)
    if (codes[row] != GF_NO_LEVEL)
      codes[row] = ranks[codes[row]];
  return TRUE;
}

GfColumn *
gf_column_new_as_categories (GfColumn *column, GError **error)
{
  g_autoptr (GPtrArray) levels = NULL;
  g_autoptr (GBytes) bytes = NULL;
  GfColumn *self;
  gint32 *codes;

  if (column->type == GF_COLUMN_CATEGORY)
    return gf_column_ref (column);
  if (!gf_column_check_exact (column, error)
      || (codes = gf_memory_new (gint32, column->n_rows, error)) == NULL)
    return NULL;
  bytes = g_bytes_new_take (codes, column->n_rows * sizeof *codes);
  levels = g_ptr_array_new_with_free_func (g_free);
  if (!encode_values (column, codes, levels, error))
    return NULL;

  self = new_column (column->name, GF_COLUMN_CATEGORY, bytes);
  self->levels = g_steal_pointer (&levels);
  self->refusal = g_strdup (column->refusal);
  self->label = g_strdup (column->label);
  self->unit = g_strdup (column->unit);
  return self;
}

GfColumn *
gf_column_ref (GfColumn *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_column (gpointer data)
{
  GfColumn *self = data;

  g_free (self->name);
  g_bytes_unref (self->bytes);
  g_clear_pointer (&self->levels, g_ptr_array_unref);
  g_clear_pointer (&self->bounds, g_bytes_unref);
  g_free (self->refusal);
  g_free (self->label);
  g_free (self->unit);
  g_free (self->summary);
}

void
gf_column_unref (GfColumn *self)
{
  g_atomic_rc_box_release_full (self, clear_column);
}

const char *
gf_column_get_name (const GfColumn *self)
{
  return self->name;
}

const char *
gf_column_get_label (const GfColumn *self)
{
  return self->label;
}

const char *
gf_column_get_unit (const GfColumn *self)
{
  return self->unit;
}

char *
gf_column_dup_title (const GfColumn *self)
{
  const char *words = self->label != NULL ? self->label : self->name;
  g_autofree char *unit = self->unit != NULL ? g_strdup_printf (" (%s)", self->unit) : NULL;

  return g_strconcat (words, unit != NULL && !g_str_has_suffix (words, unit + 1) ? unit : NULL,
                      NULL);
}

GfColumnType
gf_column_get_type (const GfColumn *self)
{
  return self->type;
}

gsize
gf_column_get_n_rows (const GfColumn *self)
{
  return self->n_rows;
}

GF_VECTORISED static gsize
count_missing (const double *values, const gint32 *codes, gsize n_rows)
{
  gsize count = 0;

  if (values != NULL)
    for (gsize row = 0; row < n_rows; row++)
      count += isnan (values[row]) != 0;
  else if (codes != NULL)
    for (gsize row = 0; row < n_rows; row++)
      count += codes[row] == GF_NO_LEVEL;
  return count;
}

void
gf_column_set_n_missing (GfColumn *self, gsize n_missing)
{
  g_atomic_pointer_set (&self->n_missing_plus_one, n_missing + 1);
}

gsize
gf_column_get_n_missing (const GfColumn *self)
{
  /* Two threads may both count, and will agree. */
  if (g_atomic_pointer_get (&self->n_missing_plus_one) == 0)
    gf_column_set_n_missing (
        (GfColumn *) self,
        count_missing (gf_column_get_numbers (self), gf_column_get_codes (self), self->n_rows));
  return (gsize) g_atomic_pointer_get (&self->n_missing_plus_one) - 1;
}

const double *
gf_column_get_numbers (const GfColumn *self)
{
  return self->type != GF_COLUMN_CATEGORY ? g_bytes_get_data (self->bytes, NULL) : NULL;
}

const gint32 *
gf_column_get_codes (const GfColumn *self)
{
  return self->type == GF_COLUMN_CATEGORY ? g_bytes_get_data (self->bytes, NULL) : NULL;
}

GBytes *
gf_column_get_bytes (const GfColumn *self)
{
  return self->bytes;
}

guint
gf_column_get_n_levels (const GfColumn *self)
{
  return self->levels != NULL ? self->levels->len : 0;
}

const char *
gf_column_get_level (const GfColumn *self, guint code)
{
  g_return_val_if_fail (code < gf_column_get_n_levels (self), NULL);

  return self->levels->pdata[code];
}

const char *const *
gf_column_get_levels (const GfColumn *self)
{
  return self->levels != NULL ? (const char *const *) self->levels->pdata : NULL;
}

gboolean
gf_column_is_missing (const GfColumn *self, gsize row)
{
  gconstpointer cells = g_bytes_get_data (self->bytes, NULL);

  if (self->type == GF_COLUMN_CATEGORY)
    return ((const gint32 *) cells)[row] == GF_NO_LEVEL;
  return isnan (((const double *) cells)[row]) != 0;
}

gboolean
gf_column_has_same_cell (const GfColumn *a, const GfColumn *b, gsize row)
{
  gconstpointer first = g_bytes_get_data (a->bytes, NULL);
  gconstpointer second = g_bytes_get_data (b->bytes, NULL);

  if (gf_column_is_missing (a, row) || gf_column_is_missing (b, row))
    return gf_column_is_missing (a, row) && gf_column_is_missing (b, row);
  if (a->type != GF_COLUMN_CATEGORY)
    return ((const double *) first)[row] == ((const double *) second)[row];
  return g_str_equal (a->levels->pdata[((const gint32 *) first)[row]],
                      b->levels->pdata[((const gint32 *) second)[row]]);
}

/* The digits that read back as @value, with the locale's decimal mark. */
static char *
dup_number_text (double value)
{
  GfText exact = gf_format_exact (value);
  const char *point = strchr (exact.text, '.');
  const char *exponent = strchr (exact.text, 'e');
  int decimals = point != NULL ? (int) strcspn (point + 1, "e") : 0;

  if (exponent != NULL)
    return g_strdup (gf_format_number (value, decimals + 1).text);
  return g_strdup (fabs (value) < 1e15 ? gf_format_fixed (value, decimals).text : exact.text);
}

char *
gf_column_dup_text (const GfColumn *self, gsize row)
{
  gconstpointer cells = g_bytes_get_data (self->bytes, NULL);

  g_return_val_if_fail (row < self->n_rows, NULL);

  if (gf_column_is_missing (self, row))
    return NULL;
  if (self->type == GF_COLUMN_CATEGORY)
    return g_strdup (self->levels->pdata[((const gint32 *) cells)[row]]);
  if (self->type == GF_COLUMN_DATE)
    return gf_column_dup_date_text (((const double *) cells)[row]);
  if (self->bounds != NULL && gf_column_get_bounds (self)[row] != GF_CELL_EXACT)
    {
      g_autofree char *limit = dup_number_text (((const double *) cells)[row]);

      return g_strconcat (gf_column_get_bounds (self)[row] == GF_CELL_ABOVE ? ">" : "<", limit,
                          NULL);
    }
  return dup_number_text (((const double *) cells)[row]);
}

gboolean
gf_column_check_usable (const GfColumn *self, GError **error)
{
  if (self->refusal == NULL)
    return TRUE;

  g_set_error_literal (error, GF_ERROR, GF_ERROR_AMBIGUOUS, self->refusal);
  return FALSE;
}
