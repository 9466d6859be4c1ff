#include "project/gf-snapshot.h"

#include "base/gf-bits.h"
#include "base/gf-limits.h"
#include "base/gf-memory.h"

#include <glib/gi18n.h>
#include <math.h>
#include <zlib.h>

#define COLUMN_TYPE "(ssssyyyutuay)"
#define TABLE_TYPE "(ua" COLUMN_TYPE ")"
#define MISSING_BITS G_GUINT64_CONSTANT (0x7ff8000000000000)
#define PROBE 65536
#define MOST_INFLATION 1100 /* Of zlib's format. */

/* A column of a snapshot. Its texts are empty where it has none. */
typedef struct
{
  const char *name, *label, *unit, *refusal;
  guint8 type, case_weight, ordered;
  guint32 n_levels;
  guint64 size; /* Of the cells and the levels before they were packed, as is the next. */
  guint32 checksum;
  GVariant *packed;
} Entry;

static void
clear_entry (Entry *self)
{
  g_clear_pointer (&self->packed, g_variant_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Entry, clear_entry)

/* The cells, little-endian and with one pattern for all missing numbers; then the levels, or any
 * bounds. */
static guint8 *
flatten (const GfColumn *column, gsize *size, GError **error)
{
  const double *numbers = gf_column_get_numbers (column);
  const gint32 *codes = gf_column_get_codes (column);
  gsize n_rows = gf_column_get_n_rows (column);
  gsize cells_size = *size = g_bytes_get_size (gf_column_get_bytes (column));
  const gint8 *bounds = gf_column_get_bounds (column);
  gpointer flat;
  char *end;

  *size += bounds != NULL ? n_rows : 0;
  for (guint code = 0; code < gf_column_get_n_levels (column); code++)
    *size += strlen (gf_column_get_level (column, code)) + 1;
  if ((flat = gf_memory_alloc (*size, 1, error)) == NULL)
    return NULL;

  for (gsize row = 0; row < n_rows && numbers != NULL; row++)
    ((guint64 *) flat)[row] =
        GUINT64_TO_LE (isnan (numbers[row]) ? MISSING_BITS : gf_bits_of (numbers[row]));
  for (gsize row = 0; row < n_rows && codes != NULL; row++)
    ((gint32 *) flat)[row] = GINT32_TO_LE (codes[row]);

  end = (char *) flat + cells_size;
  if (bounds != NULL)
    memcpy (end, bounds, n_rows);
  for (guint code = 0; code < gf_column_get_n_levels (column); code++)
    end = g_stpcpy (end, gf_column_get_level (column, code)) + 1;
  return flat;
}

static const char *
or_empty (const char *text)
{
  return text != NULL ? text : "";
}

/* Measurements shrink by too little to be worth the wait. */
static int
choose_level (const guint8 *flat, gsize size, guint8 *room)
{
  uLongf length = compressBound (PROBE);

  return size > PROBE && compress2 (room, &length, flat, PROBE, Z_BEST_SPEED) == Z_OK
                 && length > PROBE / 3
             ? Z_NO_COMPRESSION
             : Z_BEST_SPEED;
}

static GVariant *
pack_column (const GfColumn *column, GError **error)
{
  g_autoptr (GError) refusal = NULL;
  gsize size = 0;
  g_autofree guint8 *flat = flatten (column, &size, error);
  uLongf length = compressBound (size);
  g_autofree guint8 *packed = flat != NULL ? gf_memory_new (guint8, length, error) : NULL;
  g_autoptr (GBytes) bytes = NULL;
  int status;

  if (packed == NULL)
    return NULL;
  if ((status = compress2 (packed, &length, flat, size, choose_level (flat, size, packed))) != Z_OK)
    {
      g_set_error_literal (error, GF_ERROR, GF_ERROR_LIMIT, zError (status));
      return NULL;
    }
  bytes = g_bytes_new_take (g_realloc (g_steal_pointer (&packed), length), length);

  gf_column_check_usable (column, &refusal);
  return g_variant_new (
      "(ssssyyyutu@ay)", gf_column_get_name (column), or_empty (gf_column_get_label (column)),
      or_empty (gf_column_get_unit (column)), refusal != NULL ? refusal->message : "",
      gf_column_get_type (column), gf_column_get_case_weight (column),
      gf_column_is_ordered (column), GUINT32_TO_LE (gf_column_get_n_levels (column)),
      GUINT64_TO_LE (size), GUINT32_TO_LE (crc32_z (0, flat, size)),
      g_variant_new_from_bytes (G_VARIANT_TYPE_BYTESTRING, bytes, TRUE));
}

GBytes *
gf_snapshot_new (const GfTable *table, GfProgress *progress, GError **error)
{
  g_autoptr (GVariantBuilder) columns = g_variant_builder_new (G_VARIANT_TYPE ("a" COLUMN_TYPE));
  g_autoptr (GVariant) whole = NULL;
  gpointer data;

  for (guint i = 0; i < gf_table_get_n_columns (table); i++)
    {
      GVariant *column = gf_progress_check (progress, error)
                             ? pack_column (gf_table_get_column (table, i), error)
                             : NULL;

      if (column == NULL)
        return NULL;
      g_variant_builder_add_value (columns, column);
    }

  whole = g_variant_ref_sink (
      g_variant_new (TABLE_TYPE, GUINT32_TO_LE (gf_table_get_n_rows (table)), columns));
  if ((data = gf_memory_alloc (g_variant_get_size (whole), 1, error)) == NULL)
    return NULL;
  g_variant_store (whole, data);
  return g_bytes_new_take (data, g_variant_get_size (whole));
}

static Entry
get_entry (GVariant *columns, gsize index)
{
  Entry self;

  g_variant_get_child (columns, index, "(&s&s&s&syyyutu@ay)", &self.name, &self.label, &self.unit,
                       &self.refusal, &self.type, &self.case_weight, &self.ordered, &self.n_levels,
                       &self.size, &self.checksum, &self.packed);
  self.n_levels = GUINT32_FROM_LE (self.n_levels);
  self.size = GUINT64_FROM_LE (self.size);
  self.checksum = GUINT32_FROM_LE (self.checksum);
  return self;
}

static gpointer
refuse (GError **error)
{
  g_set_error_literal (error, GF_ERROR, GF_ERROR_READ,
                       _ ("The table in the saved analysis is damaged. Open another copy of it, or "
                          "its data."));
  return NULL;
}

static GfColumn *
make_categories (const Entry *entry, GBytes *cells, const char *text, const char *end,
                 GError **error)
{
  gint32 *codes = (gint32 *) g_bytes_get_data (cells, NULL);
  g_autoptr (GPtrArray) levels = g_ptr_array_new ();

  if (text < end && end[-1] != '\0')
    return refuse (error);
  for (; text < end && g_utf8_validate (text, -1, NULL); text += strlen (text) + 1)
    g_ptr_array_add (levels, (char *) text);
  if (levels->len != entry->n_levels)
    return refuse (error);

  for (gsize row = 0; row < g_bytes_get_size (cells) / sizeof *codes; row++)
    if ((codes[row] = GINT32_FROM_LE (codes[row])) < GF_NO_LEVEL
        || codes[row] >= (gint64) levels->len)
      return refuse (error);
  return gf_column_new_categories (entry->name, cells, (const char *const *) levels->pdata,
                                   levels->len);
}

static GfColumn *
make_numbers (const Entry *entry, GBytes *cells, const char *rest, const char *end, GError **error)
{
  double *numbers = (double *) g_bytes_get_data (cells, NULL);
  g_autoptr (GBytes) bounds = g_bytes_new (rest, end - rest);
  g_autoptr (GfColumn) column = NULL;

  for (gsize row = 0; row < g_bytes_get_size (cells) / sizeof *numbers; row++)
    {
      numbers[row] = gf_bits_to_double (GUINT64_FROM_LE (gf_bits_of (numbers[row])));
      if (isinf (numbers[row]))
        return refuse (error);
    }
  column = gf_column_new_numbers (entry->name, entry->type, cells);
  if (rest == end)
    return g_steal_pointer (&column);
  return g_bytes_get_size (bounds) == gf_column_get_n_rows (column)
             ? gf_column_new_bounded (column, bounds)
             : refuse (error);
}

static GfColumn *
unpack_column (const Entry *entry, gsize n_rows, GError **error)
{
  gsize cells_size =
      n_rows * (entry->type == GF_COLUMN_CATEGORY ? sizeof (gint32) : sizeof (double));
  gsize packed_size = g_variant_get_size (entry->packed);
  uLongf length = entry->size;
  g_autoptr (GBytes) whole = NULL;
  g_autoptr (GBytes) cells = NULL;
  g_autoptr (GfColumn) plain = NULL;
  g_autoptr (GfColumn) labelled = NULL;
  g_autoptr (GfColumn) ordered = NULL;
  g_autoptr (GfColumn) column = NULL;
  char *flat;

  if (entry->name[0] == '\0' || entry->type > GF_COLUMN_CATEGORY
      || entry->case_weight > GF_CASE_WEIGHT_RELATIVE || entry->size < cells_size
      || entry->size / MOST_INFLATION > packed_size)
    return refuse (error);
  if ((flat = gf_memory_new (char, entry->size, error)) == NULL)
    return NULL;
  whole = g_bytes_new_take (flat, entry->size);
  if (uncompress ((Bytef *) flat, &length, g_variant_get_data (entry->packed), packed_size) != Z_OK
      || length != entry->size)
    return refuse (error);

  cells = g_bytes_new_from_bytes (whole, 0, cells_size);
  plain = entry->type == GF_COLUMN_CATEGORY
              ? make_categories (entry, cells, flat + cells_size, flat + length, error)
              : make_numbers (entry, cells, flat + cells_size, flat + length, error);
  if (plain == NULL)
    return NULL;
  labelled = gf_column_new_labelled (plain, entry->label, entry->unit);
  ordered = gf_column_new_ordered (labelled, entry->ordered);
  column = gf_column_new_case_weight (ordered, entry->case_weight);
  return entry->refusal[0] != '\0' ? gf_column_new_undecided (column, entry->refusal)
                                   : g_steal_pointer (&column);
}

static gboolean
is_same (const Entry *entry, const GfColumn *column)
{
  gsize size;
  g_autofree guint8 *flat = flatten (column, &size, NULL);

  return flat != NULL && entry->type == gf_column_get_type (column)
         && entry->case_weight == gf_column_get_case_weight (column)
         && (entry->refusal[0] == '\0') == gf_column_check_usable (column, NULL)
         && entry->size == size && entry->checksum == crc32_z (0, flat, size);
}

/* Those of @fresh that speak only of columns in @shared, a set of names. */
static GPtrArray *
keep_findings (const GfTable *fresh, GHashTable *shared)
{
  GPtrArray *kept = gf_findings_new ();

  for (guint i = 0; fresh != NULL && i < gf_table_get_findings (fresh)->len; i++)
    {
      GfFinding *finding = gf_table_get_findings (fresh)->pdata[i];
      gboolean holds = finding->columns->len > 0;

      for (guint k = 0; k < finding->columns->len; k++)
        holds = holds && g_hash_table_contains (shared, finding->columns->pdata[k]);
      if (holds)
        g_ptr_array_add (kept, gf_finding_ref (finding));
    }
  return kept;
}

GfTable *
gf_snapshot_restore (GBytes *snapshot, GfTable *fresh, GfProgress *progress, GError **error)
{
  g_autoptr (GVariant) whole =
      g_variant_ref_sink (g_variant_new_from_bytes (G_VARIANT_TYPE (TABLE_TYPE), snapshot, FALSE));
  g_autoptr (GPtrArray) columns = g_ptr_array_new_with_free_func ((GDestroyNotify) gf_column_unref);
  g_autoptr (GHashTable) names = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) shared = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GPtrArray) findings = NULL;
  g_autoptr (GVariant) entries = NULL;
  guint32 n_rows;
  gsize n_columns;

  g_variant_get (whole, "(u@a" COLUMN_TYPE ")", &n_rows, &entries);
  n_rows = GUINT32_FROM_LE (n_rows);
  n_columns = g_variant_n_children (entries);
  if (n_rows == 0 || n_rows > GF_MAX_ROWS || n_columns == 0 || n_columns > GF_MAX_COLUMNS)
    return refuse (error);

  for (gsize i = 0; i < n_columns; i++)
    {
      g_auto (Entry) entry = get_entry (entries, i);
      GfColumn *column = fresh != NULL ? gf_table_lookup (fresh, entry.name) : NULL;

      if (!gf_progress_check (progress, error))
        return NULL;
      if (column != NULL && gf_table_get_n_rows (fresh) == n_rows && is_same (&entry, column))
        g_hash_table_add (shared, (char *) gf_column_get_name (gf_column_ref (column)));
      else if ((column = unpack_column (&entry, n_rows, error)) == NULL)
        return NULL;
      g_ptr_array_add (columns, column);
      if (!g_hash_table_add (names, (char *) gf_column_get_name (column)))
        return refuse (error);
    }

  if (g_hash_table_size (shared) == n_columns && gf_table_get_n_columns (fresh) == n_columns)
    return gf_table_ref (fresh);
  findings = keep_findings (fresh, shared);
  return gf_table_new ((GfColumn *const *) columns->pdata, columns->len, n_rows, findings);
}
