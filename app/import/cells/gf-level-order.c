#include "import/cells/gf-level-order.h"

#include "import/cells/gf-notation.h"
#include "import/cells/gf-unit.h"

#include <math.h>

typedef enum
{
  GROUP_REFERENCE,
  GROUP_PLACED,
  GROUP_REST,
} Group;

typedef struct
{
  const char *label;
  guint position;
  Group group;
  double place;
  int side;           /* "Under 18" is just before 18, and "over 65" just after 65. */
  const GfUnit *unit; /* Of the place. */
} Key;

static const char *const below_words[] = {
  "<=",           "<",     "≤",     "under",       "below",  "less than", "fewer than",
  "younger than", "up to", "unter", "weniger als", "bis zu", "bis",       "menos de",
  "menor de",     "hasta", NULL,
};

static const char *const above_words[] = {
  ">=",       ">",    "≥",        "over", "above",  "more than", "greater than", "older than",
  "at least", "über", "mehr als", "ab",   "más de", "mayor de",  NULL,
};

static gboolean
take_any (const char **at, const char *const *words)
{
  for (; *words != NULL; words++)
    if (**at == **words && g_str_has_prefix (*at, *words))
      {
        *at += strlen (*words);
        *at += **at == ' ';
        return TRUE;
      }
  return FALSE;
}

static gboolean
mentions_any (const char *label, const char *const *words)
{
  for (; *words != NULL; words++)
    if (strstr (label, *words) != NULL)
      return TRUE;
  return FALSE;
}

static gboolean
is_rate (const char *label)
{
  return mentions_any (label, GF_WORDS ("/", " per ", " a day", " a week", " a month", " a year",
                                        "every ", "mal ", " pro ", "jede", "vez ", "veces ",
                                        " por ", " al ", "cada "));
}

/* The first multiplier or unit after a number, which in "1-2 years" follows the next one. */
static void
read_scale (const char *at, Key *key)
{
  gboolean money = mentions_any (key->label, GF_WORDS ("$", "€", "£"));

  for (gsize length; *at != '\0' && key->unit == NULL; at += length)
    {
      gsize gap = strspn (at, G_CSET_DIGITS " .,-+$");
      double factor;

      at += gap + (g_str_has_prefix (at + gap, "–") ? strlen ("–") : 0);
      length = strcspn (at, G_CSET_DIGITS " ,-+/)]");
      factor = gf_notation_get_multiplier (at, length);
      if (factor > 0 && (money || *at == 'k' || length > 1))
        {
          key->place *= key->place < 1000 ? factor : 1;
          return;
        }
      key->unit = gf_unit_find (at, length);
      if (key->unit != NULL && key->unit->quantity == GF_QUANTITY_TIME && is_rate (key->label))
        {
          key->place /= g_steal_pointer (&key->unit)->factor;
          return;
        }
      length += length == 0 && *at != '\0' && !g_ascii_isdigit (*at);
    }
}

/* How often, without a digit: "once a week", "daily". */
static gboolean
place_frequency (const char *at, Key *key)
{
  static const double day = 86400;

  if (take_any (&at, GF_WORDS ("daily", "täglich", "diariamente", "a diario", "todos los días")))
    key->place = 1 / day;
  else if (take_any (&at, GF_WORDS ("weekly", "wöchentlich", "semanalmente")))
    key->place = 1 / (7 * day);
  else if (take_any (&at, GF_WORDS ("monthly", "monatlich", "mensualmente")))
    key->place = 1 / (30.4375 * day);
  else if (take_any (&at, GF_WORDS ("yearly", "annually", "jährlich", "anualmente")))
    key->place = 1 / (365.25 * day);
  if (!isnan (key->place))
    return TRUE;

  if (take_any (&at,
                GF_WORDS ("once ", "every ", "einmal ", "jeden ", "jede ", "una vez ", "cada ")))
    key->place = 1;
  else if (take_any (&at, GF_WORDS ("twice ", "zweimal ", "dos veces ")))
    key->place = 2;
  else if (take_any (&at,
                     GF_WORDS ("a few times ", "several times ", "mehrmals ", "varias veces ")))
    key->place = 3;
  else
    return FALSE;
  /* "Every 2 weeks" is less often than every week. */
  if (g_ascii_isdigit (*at) && mentions_any (key->label, GF_WORDS ("every ", "cada ")))
    key->place /= fmax (g_ascii_strtod (at, NULL), 1);
  read_scale (at, key);
  return TRUE;
}

/* An amount, or a band by its lower end: 5 mg, 18-24, under 18, $5,000-$9,999, (0,10]. */
static void
place_amount (Key *key, GfWay decimal)
{
  const char *at = key->label;
  gboolean interval = *at == '(' || *at == '[';
  g_autofree char *start = NULL;
  const char *rest;
  GfMeaning number;

  at += interval;
  key->side = take_any (&at, below_words) ? -1 : take_any (&at, above_words);
  if (place_frequency (at, key))
    return;
  take_any (&at, GF_WORDS ("from ", "between ", "von ", "de ", "entre "));
  if (interval && g_str_has_prefix (at, "-inf"))
    {
      key->place = -HUGE_VAL;
      return;
    }

  /* Without the dash of a range, which would be taken for a ledger's minus. */
  start = g_strndup (at, *at != '\0' ? 1 + strcspn (at + 1, interval ? ",;" : "-") : 0);
  if (strstr (start, "–") > start)
    *strstr (start, "–") = '\0';
  if (!g_utf8_validate (start, -1, NULL)
      || (rest = gf_meaning_take_number (start, &number)) == NULL)
    return;

  /* The end of a band is sooner 5,000 than 5.000. */
  key->place = gf_meaning_get_value (&number, decimal);
  if (g_str_has_prefix (at + strcspn (at, ".,") + (strpbrk (at, ".,") != NULL), "000")
      || strpbrk (start, ".") == NULL || number.currency != 0 || strstr (at, "€") != NULL)
    key->place =
        fmax (fabs (number.readings[0]), fabs (number.readings[1])) * (key->place < 0 ? -1 : 1);
  if (mentions_any (at,
                    GF_WORDS (" or less", " or under", " and under", " oder weniger", " o menos")))
    key->side = -1;
  read_scale (at + (rest - start), key);
}

static guint
place_amounts (Key *keys, guint n_keys, GfWay decimal)
{
  const GfUnit *unit = NULL;
  gboolean convertible = TRUE;
  guint n_placed = 0;

  for (Key *key = keys; key < keys + n_keys; key++)
    {
      key->place = NAN;
      place_amount (key, decimal);
      if (isnan (key->place))
        continue;
      n_placed++;
      unit = unit != NULL ? unit : key->unit;
      convertible &= key->place == 0 || !isnan (gf_unit_convert (1, key->unit, unit));
    }
  for (Key *key = keys; key < keys + n_keys; key++)
    if (isnan (key->place) && gf_word_scale_get_place (key->label) < 0)
      key->place = -HUGE_VAL; /* None, never. */
    else if (convertible && key->unit != NULL)
      key->place = gf_unit_convert (key->place, key->unit, unit);
  return n_placed;
}

/* An answer that stands beside a scale, and not on it. */
static gboolean
is_beside_scale (const char *label)
{
  return take_any (&label, GF_WORDS ("don't", "don’t", "dont ", "do not know", "i don", "not sure",
                                     "unsure", "no opinion", "no answer", "not applicable",
                                     "prefer not", "refused", "other", "unknown", "missing",
                                     "weiss nicht", "keine angabe", "sonstig", "unbekannt",
                                     "no sabe", "no sé", "no contesta", "ns/nc", "prefiero no",
                                     "otro", "desconocido", "-", "?"));
}

static gboolean
place_words (Key *keys, guint n_keys)
{
  guint n_placed = 0;

  for (Key *key = keys; key < keys + n_keys; key++)
    {
      key->place = gf_word_scale_get_place (key->label);
      n_placed += !isnan (key->place);
      if (isnan (key->place) && !is_beside_scale (key->label))
        return FALSE;
    }
  return n_placed > 1;
}

static gboolean
is_reference (const char *label)
{
  take_any (&label, GF_WORDS ("healthy ", "negative ", "grupo de ", "grupo "));
  if (!take_any (&label, GF_WORDS ("placebo", "controls", "control", "ctrl", "kontrolle",
                                   "kontroll", "testigo", "untreated", "unbehandelt", "sham")))
    return FALSE;
  return g_strv_contains (GF_WORDS ("", "group", "arm", "gruppe"),
                          label + (*label == '_' || *label == '-'));
}

static gsize
measure_number (const char *text, double *value)
{
  gsize length = strspn (text, G_CSET_DIGITS);
  char copy[G_ASCII_DTOSTR_BUF_SIZE];

  if (text[length] == '.' && g_ascii_isdigit (text[length + 1]))
    length += 1 + strspn (text + length + 1, G_CSET_DIGITS);
  g_strlcpy (copy, text, MIN (length + 1, sizeof copy));
  *value = g_ascii_strtod (copy, NULL);
  return length;
}

/* By letters, and by the values of the numbers among them: "week 2" before "week 10". */
static int
compare_naturally (const char *a, const char *b)
{
  while (*a != '\0' || *b != '\0')
    if (g_ascii_isdigit (*a) && g_ascii_isdigit (*b))
      {
        double x, y;

        a += measure_number (a, &x);
        b += measure_number (b, &y);
        if (x != y)
          return x < y ? -1 : 1;
      }
    else if (*a++ != *b++)
      return (guchar) a[-1] - (guchar) b[-1];
  return 0;
}

static int
compare_keys (const void *left, const void *right)
{
  const Key *a = left, *b = right;
  int order;

  if (a->group != b->group)
    return (int) a->group - (int) b->group;
  if (a->group == GROUP_PLACED && a->place != b->place)
    return a->place < b->place ? -1 : 1;
  if (a->group == GROUP_PLACED && a->side != b->side)
    return a->side - b->side;
  order = compare_naturally (a->label, b->label);
  return order != 0 ? order : (int) a->position - (int) b->position;
}

guint *
gf_level_order_new (const char *const *labels, guint n_labels, GfWay decimal, gboolean *is_scale)
{
  g_autofree Key *keys = g_new (Key, n_labels);
  guint *positions = g_new (guint, n_labels), n_others = n_labels;
  gboolean placed;

  /* The references go to the end, out of the way of the scale that the others may be on. */
  for (guint i = 0, next = 0; i < n_labels; i++)
    keys[is_reference (labels[i]) ? --n_others : next++] =
        (Key){ .label = labels[i], .position = i, .group = GROUP_REFERENCE, .place = NAN };
  placed = place_words (keys, n_others) || 2 * place_amounts (keys, n_others, decimal) > n_others;
  for (guint i = 0; i < n_others; i++)
    keys[i].group = placed && !isnan (keys[i].place) ? GROUP_PLACED : GROUP_REST;

  qsort (keys, n_labels, sizeof *keys, compare_keys);
  for (guint i = 0; i < n_labels; i++)
    positions[i] = keys[i].position;
  *is_scale = placed && keys[n_labels - 1].group == GROUP_PLACED;
  return positions;
}
