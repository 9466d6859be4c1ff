/* A label's place on a scale is made up from its words: "very" times "unlikely". */
#include "import/cells/gf-level-order.h"

#include <math.h>

#define LONGEST_LABEL 60
#define LONGEST_WORD 24

typedef enum
{
  PART_PLACE,
  PART_MIDDLE,   /* Puts the whole label there, as "neither" does. */
  PART_DEGREE,   /* After a negation it weakens, as in "not very". */
  PART_EMPHASIS, /* Strengthens a negation, as in "not at all". */
  PART_NEGATION,
  PART_FILLER,
} Part;

typedef struct
{
  Part part;
  double value;
  const char *words; /* Each between spaces. */
} Entry;

static const Entry entries[] = {
  { PART_PLACE, -9, " never none nie niemals keine kein nunca jamás ninguno ninguna nada " },
  { PART_PLACE, -3, " terrible awful lowest minimal ungenügend pésimo pésima " },
  { PART_PLACE, -2,
    " rarely seldom yearly annually selten jährlich raramente rara anualmente mangelhaft " },
  { PART_PLACE, -1,
    " disagree dissatisfied unsatisfied unlikely unimportant unhappy difficult oppose poor bad "
    "worse "
    "low lower small mild light less occasionally monthly unchecked unselected unticked before pre "
    "unzufrieden unwahrscheinlich unwichtig schlecht schlechter niedrig gering klein leicht "
    "gelegentlich monatlich vorher lehne ablehnung desacuerdo insatisfecho insatisfecha improbable "
    "malo mala mal peor bajo baja pequeño pequeña leve ocasionalmente mensualmente desmarcado "
    "antes " },
  { PART_PLACE, -0.5, " sometimes manchmal veces ausreichend " },
  { PART_PLACE, 0,
    " medium middle mid moderate intermediate average normal fair same maybe mittel "
    "befriedigend gleich vielleicht medio media mediano mediana moderado moderada regular igual " },
  { PART_PLACE, 1,
    " agree satisfied likely important happy easy support good better high higher upper large big "
    "severe heavy more often frequently regularly weekly checked selected ticked after post yes "
    "zustimmung zufrieden wahrscheinlich wichtig gut besser hoch gross schwer oft häufig "
    "wöchentlich ausgewählt gewählt angekreuzt nachher ja acuerdo satisfecho satisfecha probable "
    "importante bueno buena bien mejor alto alta grande grave severo menudo frecuentemente "
    "frecuencia semanalmente marcado seleccionado después sí si " },
  { PART_PLACE, 2.5, " usually meistens normalmente " },
  { PART_PLACE, 4, " excellent highest daily ausgezeichnet täglich excelente diariamente " },
  { PART_PLACE, 9, " always immer siempre " },
  { PART_MIDDLE, 0,
    " neither neutral undecided weder teils teilweise unentschieden ni neutro indiferente " },
  { PART_DEGREE, 0.3, " slightly little wenig kaum poco ligeramente " },
  { PART_DEGREE, 0.5, " somewhat tend rather partly eher etwas algo parcialmente " },
  { PART_DEGREE, 0.7,
    " moderately fairly almost mostly fast mässig mittelmässig überwiegend casi moderadamente " },
  { PART_DEGREE, 0.9, " quite ziemlich bastante " },
  { PART_DEGREE, 2, " very strongly highly much lot sehr stark viel muy mucho " },
  { PART_DEGREE, 3,
    " extremely completely totally entirely definitely äusserst voll völlig vollkommen "
    "totalmente completamente extremadamente " },
  { PART_EMPHASIS, 3, " all überhaupt gar absoluto " },
  { PART_NEGATION, -1, " not no nicht nein " },
  { PART_FILLER, 0,
    " a at to bit nor or i the about ich stimme trifft zu ab und ganz noch de en con vez estoy "
    "un " },
};

/* Whole labels that their words do not add up to, from too little to too much. */
static const char *const phrases[3][12] = {
  { "too little", "too few", "too low", "too small", "too short", "not enough", "zu wenig",
    "demasiado poco" },
  { "about right", "just right", "genau richtig", "lo justo" },
  { "too much", "too many", "too high", "too large", "too long", "zu viel", "demasiado" },
};

static const Entry *
find_entry (const char *word, gsize length)
{
  char spaced[LONGEST_WORD + 3] = " ";

  if (length > LONGEST_WORD)
    return NULL;
  memcpy (spaced + 1, word, length);
  spaced[length + 1] = ' ';
  for (gsize i = 0; i < G_N_ELEMENTS (entries); i++)
    if (strstr (entries[i].words, spaced) != NULL)
      return &entries[i];
  return NULL;
}

double
gf_word_scale_get_place (const char *label)
{
  double sum = 0, degree = 1;
  gboolean negated = FALSE, graded = FALSE;
  guint n_places = 0;

  if (strlen (label) > LONGEST_LABEL)
    return NAN;
  for (int i = 0; i < (int) G_N_ELEMENTS (phrases); i++)
    if (g_strv_contains (phrases[i], label))
      return i - 1;
  for (gsize length; *(label += strspn (label, " -_/,.")) != '\0'; label += length)
    {
      const Entry *entry = find_entry (label, length = strcspn (label, " -_/,."));

      if (entry == NULL || entry->part == PART_MIDDLE)
        return entry != NULL ? 0 : (double) NAN;
      if (entry->part == PART_PLACE)
        sum += entry->value;
      else if (entry->part == PART_DEGREE || entry->part == PART_EMPHASIS)
        degree *= negated && entry->part == PART_DEGREE ? 1 / entry->value : entry->value;
      n_places += entry->part == PART_PLACE;
      negated |= entry->part == PART_NEGATION;
      graded |= entry->part == PART_DEGREE;
      /* German agrees with a verb in two parts, of which this is the second. */
      graded |= length == 2 && memcmp (label, "zu", 2) == 0;
    }
  if (n_places == 0 && !negated && !graded)
    return NAN;
  return (negated ? -degree : degree) * (n_places > 0 ? sum / n_places : 1);
}
