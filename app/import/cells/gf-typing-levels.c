/* Makes a column of categories: puts the labels in order, merges those that differ only as lower,
 * UPPER and Capitalised spellings, and flags others that look alike. */
#include "base/gf-bits.h"
#include "base/gf-limits.h"
#include "base/gf-memory.h"
#include "import/cells/gf-level-order.h"
#include "import/cells/gf-tidy.h"
#include "import/cells/gf-typing.h"
#include "table/gf-column-private.h"

#include <glib/gi18n.h>

#define MOST_SIMILAR 5
/* More levels than a model can have coefficients are names, whose order means nothing. */
#define MOST_BY_MEANING GF_MAX_COEFFICIENTS
#define LEVEL_OVERHEAD 48

typedef struct
{
  guint64 rank;       /* Settles most comparisons without a look at the texts. */
  const char *folded; /* Without letter case. */
  const char *text;
  guint32 code, count;
} Label;

/* In the order of preference between spellings that are equally common. */
typedef enum
{
  CASE_LOWER,
  CASE_CAPITALISED,
  CASE_UPPER,
  CASE_MIXED,
} Case;

typedef struct
{
  GfTyping *typing;
  Label *labels; /* Sorted; in the end, one for each level. */
  guint n_labels;
  gint32 *levels_by_code;
  gboolean only_answers, by_value, is_scale;
  GPtrArray *merged; /* The spellings that were given up. */
} Work;

static const char *
fold (GfDictionary *texts, const char *text, GError **error)
{
  gboolean capitals = FALSE;
  const char *at = text;
  char *folded;

  for (; *at != '\0'; at++)
    if ((guchar) *at >= 0x80)
      {
        g_autofree char *copy = g_utf8_casefold (text, -1);

        return gf_dictionary_keep (texts, copy, strlen (copy), error);
      }
    else
      capitals = capitals || g_ascii_isupper (*at);

  if (!capitals)
    return text;
  folded = gf_dictionary_keep (texts, text, at - text, error);
  for (char *letter = folded; letter != NULL && *letter != '\0'; letter++)
    *letter = g_ascii_tolower (*letter);
  return folded;
}

static gboolean
is_declared_number (const GfTyping *typing, const GfMeaning *meaning)
{
  if (meaning->kind != GF_KIND_NUMBER || (meaning->written & GF_WRITTEN_IDENTIFIER) != 0)
    return FALSE;
  for (GStrv code = typing->choices.missing; *code != NULL; code++)
    if (gf_typing_read_code (*code) == gf_meaning_get_value (meaning, typing->file_decimal))
      return TRUE;
  return FALSE;
}

static gboolean
collect_labels (Work *work, GError **error)
{
  GfDictionary *texts = &work->typing->cells->texts;

  for (guint code = 0; code < texts->n_entries; code++)
    {
      const GfMeaning *meaning = &work->typing->meanings[code];
      const GfDictionaryEntry *entry = &texts->entries[code];
      Label label = { 0, NULL, entry->text, code, entry->count };
      /* A label that a statistics package attached to a code is meant, whatever it says. */
      gboolean missing = meaning->kind == GF_KIND_MISSING && !work->typing->cells->ordered;

      work->levels_by_code[code] = GF_NO_LEVEL;
      if (meaning->kind == GF_KIND_BLANK || missing || is_declared_number (work->typing, meaning))
        continue;
      if ((label.folded = fold (texts, entry->text, error)) == NULL)
        return FALSE;
      work->labels[work->n_labels++] = label;
    }
  return TRUE;
}

/* Ranks by the first eight bytes after the beginning that all labels share. */
static void
rank_texts (Label *labels, guint n_labels)
{
  gsize shared = strlen (labels[0].folded);

  for (guint i = 1; i < n_labels && shared > 0; i++)
    while (strncmp (labels[0].folded, labels[i].folded, shared) != 0)
      shared--;
  for (guint i = 0; i < n_labels; i++)
    {
      const char *rest = labels[i].folded + shared;

      for (int byte = 0; byte < 8 && rest[byte] != '\0'; byte++)
        labels[i].rank |= (guint64) (guchar) rest[byte] << (56 - 8 * byte);
    }
}

static int
compare_labels (const void *left, const void *right)
{
  const Label *a = left, *b = right;
  int order;

  if (a->rank != b->rank)
    return a->rank < b->rank ? -1 : 1;
  order = strcmp (a->folded, b->folded);
  return order != 0 ? order : strcmp (a->text, b->text);
}

static int
compare_codes (const void *left, const void *right)
{
  return (int) ((const Label *) left)->code - (int) ((const Label *) right)->code;
}

static void
sort_labels (Work *work)
{
  const GfMeaning *meanings = work->typing->meanings;
  GfKind kind = meanings[work->labels[0].code].kind;
  gboolean by_value = kind == GF_KIND_NUMBER || kind == GF_KIND_CENSORED;

  for (guint i = 1; i < work->n_labels && by_value; i++)
    {
      kind = meanings[work->labels[i].code].kind;
      by_value = kind == GF_KIND_NUMBER || kind == GF_KIND_CENSORED;
    }

  work->by_value = by_value;
  if (!by_value)
    rank_texts (work->labels, work->n_labels);
  for (guint i = 0; i < work->n_labels && by_value; i++)
    {
      const GfMeaning *meaning = &meanings[work->labels[i].code];
      Label *label = &work->labels[i];

      /* <5 comes just before 5, and 5+ just after it. */
      label->rank = gf_bits_in_order (gf_meaning_get_value (meaning, work->typing->file_decimal));
      if (meaning->kind == GF_KIND_CENSORED)
        label->rank += (meaning->written & GF_WRITTEN_BELOW) != 0 ? -1 : 1;
    }
  qsort (work->labels, work->n_labels, sizeof (Label), compare_labels);
}

static Case
get_case (const char *text)
{
  guint n_small = 0, n_capitals = 0, n_inner_capitals = 0;
  gboolean within_word = FALSE;

  for (; *text != '\0'; text = g_utf8_next_char (text))
    {
      gunichar character = g_utf8_get_char (text);

      n_small += g_unichar_islower (character);
      n_capitals += g_unichar_isupper (character);
      n_inner_capitals += g_unichar_isupper (character) && within_word;
      within_word = g_unichar_isalpha (character);
    }

  if (n_capitals == 0)
    return CASE_LOWER;
  if (n_inner_capitals == 0)
    return CASE_CAPITALISED;
  return n_small == 0 ? CASE_UPPER : CASE_MIXED;
}

/* The most letters in a row: “Aa/Bb” has four letters, and is no word. */
static guint
measure_longest_word (const char *text)
{
  guint longest = 0, length = 0;

  for (; *text != '\0'; text = g_utf8_next_char (text))
    {
      length = g_unichar_isalpha (g_utf8_get_char (text)) ? length + 1 : 0;
      longest = MAX (longest, length);
    }
  return longest;
}

static gboolean
is_answer (const char *folded, gboolean initials)
{
  static const char *const words[] = { "yes", "no",  "ja", "nein", "si",   "sí",    "sì",
                                       "oui", "non", "да", "нет",  "true", "false", NULL };

  return g_strv_contains (words, folded)
         || (initials && (g_str_equal (folded, "y") || g_str_equal (folded, "n")));
}

/* Of labels that fold alike, the spelling into which all may be merged, or NULL. */
static const char *
choose_spelling (const Work *work, const Label *labels, guint n_labels)
{
  const char *best = NULL;
  gsize most = 0, count = 0;
  Case best_case = CASE_MIXED;

  if (work->typing->choices.keep_case
      || (measure_longest_word (labels->text) < 3
          && !is_answer (labels->folded, work->only_answers)))
    return NULL;

  for (guint i = 0; i < n_labels; i++)
    {
      Case letter_case = get_case (labels[i].text);

      if (letter_case == CASE_MIXED)
        return NULL;
      count =
          labels[i].count + (i > 0 && g_str_equal (labels[i].text, labels[i - 1].text) ? count : 0);
      if (count > most || (count == most && letter_case < best_case))
        {
          best = labels[i].text;
          best_case = letter_case;
          most = count;
        }
    }
  return best;
}

/* Leaves one label for each level, holding its lowest code, and maps every code to its level. */
static void
merge_labels (Work *work)
{
  Label *labels = work->labels;
  guint n_levels = 0;

  for (guint start = 0, end; start < work->n_labels; start = end)
    {
      const char *spelling = NULL, *previous = "";

      for (end = start + 1; end < work->n_labels && labels[end].rank == labels[start].rank
                            && g_str_equal (labels[end].folded, labels[start].folded);)
        end++;
      if (end > start + 1)
        spelling = choose_spelling (work, labels + start, end - start);

      for (guint i = start; i < end; i++)
        {
          Label label = labels[i];

          if (spelling != NULL && !g_str_equal (label.text, spelling)
              && !g_str_equal (label.text, previous))
            g_ptr_array_add (work->merged, (char *) label.text);
          previous = label.text;
          label.text = spelling != NULL ? spelling : label.text;

          if (i == start || !g_str_equal (label.text, labels[n_levels - 1].text))
            labels[n_levels++] = label;
          else
            {
              labels[n_levels - 1].count += label.count;
              labels[n_levels - 1].code = MIN (labels[n_levels - 1].code, label.code);
            }
          work->levels_by_code[label.code] = (gint32) n_levels - 1;
        }
    }
  work->n_labels = n_levels;
}

static void
report_merged (Work *work)
{
  const char *name = work->typing->cells->name;
  g_autofree char *list =
      gf_tidy_list ((const char *const *) work->merged->pdata, work->merged->len);
  GfFinding *finding = gf_finding_new (
      "merged-levels", GF_SEVERITY_NOTE,
      /* Translators: a column's name, then a list of labels. */
      ngettext ("In “%s”, %s is merged with a label that differs only in its capitals.",
                "In “%s”, %s are merged with labels that differ only in their capitals.",
                work->merged->len),
      name, list);

  gf_choices_set_fix (gf_typing_report (work->typing, finding), _ ("Keep Them Apart"),
                      GF_WORDS ("keep-case", name));
}

static int
compare_counts (gconstpointer left, gconstpointer right)
{
  const Label *a = *(const Label *const *) left, *b = *(const Label *const *) right;

  return (a->count < b->count) - (a->count > b->count);
}

static void
report_similar (Work *work, GPtrArray *group)
{
  const char *name = work->typing->cells->name;
  g_autoptr (GPtrArray) words = g_ptr_array_new ();
  g_autofree char *list = NULL;
  GfFinding *finding;

  g_ptr_array_sort (group, compare_counts);
  g_ptr_array_add (words, (char *) "merge");
  g_ptr_array_add (words, (char *) name);
  for (guint i = 0; i < group->len; i++)
    g_ptr_array_add (words, (char *) ((const Label *) group->pdata[i])->text);
  g_ptr_array_add (words, NULL);

  list = gf_tidy_list ((const char *const *) words->pdata + 2, group->len);
  finding =
      gf_finding_new ("similar-levels", GF_SEVERITY_CAUTION,
                      /* Translators: a column's name, then a list of labels. */
                      _ ("In “%s”, the labels %s look alike but are kept apart."), name, list);
  gf_choices_set_fix (gf_typing_report (work->typing, finding), _ ("Merge Them"),
                      (const char *const *) words->pdata);
}

/* What is left of a label without case, width and a final full stop. */
static char *
make_outline (const Label *label)
{
  char *outline = g_utf8_normalize (label->folded, -1, G_NORMALIZE_NFKC);
  gsize length = strlen (outline);

  if (length > 1 && outline[length - 1] == '.')
    outline[length - 1] = '\0';
  return outline;
}

static gboolean
may_have_twin (const Work *work, guint i)
{
  const char *folded = work->labels[i].folded;

  return !g_str_is_ascii (folded) || g_str_has_suffix (folded, ".")
         || (i > 0 && g_str_equal (folded, work->labels[i - 1].folded));
}

/* Most labels are their own outline and unlike their neighbours, so only the others are keys. */
static void
flag_similar (Work *work)
{
  g_autoptr (GHashTable) by_outline = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GPtrArray) groups =
      g_ptr_array_new_with_free_func ((GDestroyNotify) g_ptr_array_unref);
  guint n_reported = 0;

  for (guint i = 0; i < work->n_labels; i++)
    if (may_have_twin (work, i))
      {
        g_autofree char *outline = make_outline (&work->labels[i]);
        GPtrArray *group = g_hash_table_lookup (by_outline, outline);

        if (group == NULL)
          {
            g_ptr_array_add (groups, group = g_ptr_array_new ());
            g_hash_table_insert (by_outline, g_steal_pointer (&outline), group);
          }
        g_ptr_array_add (group, &work->labels[i]);
      }

  for (guint i = 0; i < work->n_labels && groups->len > 0; i++)
    if (!may_have_twin (work, i) && g_hash_table_contains (by_outline, work->labels[i].folded))
      g_ptr_array_insert (g_hash_table_lookup (by_outline, work->labels[i].folded), 0,
                          &work->labels[i]);

  for (guint i = 0; i < groups->len && n_reported < MOST_SIMILAR; i++)
    if (((GPtrArray *) groups->pdata[i])->len > 1)
      {
        report_similar (work, groups->pdata[i]);
        n_reported++;
      }
}

/* Levels that the file has put in order @stay so, and are a scale if that runs either way. */
static void
order_by_meaning (Work *work, gboolean stay)
{
  g_autofree const char **texts = g_new (const char *, work->n_labels);
  g_autofree Label *old = g_memdup2 (work->labels, work->n_labels * sizeof (Label));
  g_autofree guint *positions = NULL;

  for (guint i = 0; i < work->n_labels; i++)
    texts[i] = old[i].folded;
  positions =
      gf_level_order_new (texts, work->n_labels, work->typing->file_decimal, &work->is_scale);
  for (guint i = 0; i < work->n_labels; i++)
    if (stay)
      work->is_scale &= positions[i] == (positions[0] == 0 ? i : work->n_labels - 1 - i);
    else
      work->labels[i] = old[positions[i]];
}

/* Maps every code to its level again, after the labels have changed places. */
static void
renumber_levels (Work *work)
{
  g_autofree gint32 *places = g_new (gint32, work->n_labels);

  for (guint i = 0; i < work->n_labels; i++)
    places[work->levels_by_code[work->labels[i].code]] = (gint32) i;
  for (guint code = 0; code < work->typing->cells->texts.n_entries; code++)
    if (work->levels_by_code[code] != GF_NO_LEVEL)
      work->levels_by_code[code] = places[work->levels_by_code[code]];
}

static void
arrange_levels (Work *work)
{
  work->only_answers = TRUE;
  for (guint i = 0; i < work->n_labels && work->only_answers; i++)
    work->only_answers = is_answer (work->labels[i].folded, TRUE);

  sort_labels (work);
  merge_labels (work);
  if (work->merged->len > 0)
    report_merged (work);
  flag_similar (work);
  if (work->typing->cells->ordered)
    qsort (work->labels, work->n_labels, sizeof (Label), compare_codes);
  if (!work->typing->first_rules && !work->by_value && work->n_labels <= MOST_BY_MEANING)
    order_by_meaning (work, work->typing->cells->ordered);
  else if (!work->typing->cells->ordered)
    return;
  renumber_levels (work);
}

gboolean
gf_typing_make_levels (GfTyping *self, GError **error)
{
  GfCells *cells = self->cells;
  guint n_entries = cells->texts.n_entries;
  g_autofree Label *labels = NULL;
  g_autofree gint32 *map = NULL;
  g_autofree const char **levels = NULL;
  g_autoptr (GPtrArray) merged = g_ptr_array_new ();
  g_autoptr (GBytes) bytes = NULL;
  g_autoptr (GfColumn) column = NULL;
  g_autofree char *room = NULL;
  gsize n_present = 0, size = 0;
  Work work;

  if ((labels = gf_memory_new (Label, n_entries, error)) == NULL
      || (map = gf_memory_new (gint32, n_entries + 1, error)) == NULL
      || (levels = gf_memory_new (const char *, n_entries, error)) == NULL)
    return FALSE;

  map[0] = GF_NO_LEVEL;
  work = (Work){ .typing = self, .labels = labels, .levels_by_code = map + 1, .merged = merged };
  if (!collect_labels (&work, error))
    return FALSE;
  if (work.n_labels > 0)
    arrange_levels (&work);

  for (guint i = 0; i < work.n_labels; i++)
    {
      levels[i] = labels[i].text;
      n_present += labels[i].count;
      size += strlen (levels[i]) + LEVEL_OVERHEAD;
    }
  /* The column copies its levels, and cannot refuse if there is no room for them. */
  if ((room = gf_memory_new (char, size, error)) == NULL)
    return FALSE;
  g_clear_pointer (&room, g_free);

  for (gsize row = 0; row < cells->n_rows; row++)
    cells->codes[row] = map[cells->codes[row] + 1];

  bytes = g_bytes_new_from_bytes (cells->storage, 0, cells->n_rows * sizeof (gint32));
  column = gf_column_new_categories (cells->name, bytes, levels, work.n_labels);
  self->column = gf_column_new_ordered (column, work.is_scale);
  gf_column_set_n_missing (self->column, cells->n_rows - n_present);
  return TRUE;
}
