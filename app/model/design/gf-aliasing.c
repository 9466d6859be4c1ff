/* Says why a column was left out, as in "total = indoor + outdoor". */
#include "base/gf-format.h"
#include "model/design/gf-design-private.h"

#include <glib/gi18n.h>
#include <math.h>

#define MOST_EXPLAINED 3
#define MOST_ADDENDS 6
#define NOISE 1e-7

static void
append_addend (GString *text, double factor, const char *name)
{
  gboolean is_one = name != NULL && fabs (fabs (factor) - 1) < NOISE;
  char number[G_ASCII_DTOSTR_BUF_SIZE];

  g_string_append (text, text->len == 0 ? (factor < 0 ? "−" : "") : (factor < 0 ? " − " : " + "));
  g_snprintf (number, sizeof number, "%.6g", fabs (factor));
  if (!is_one)
    g_string_append_printf (text, "%s%s", number, name != NULL ? " × " : "");
  if (name != NULL)
    g_string_append (text, name);
}

/* The named columns' coefficients in the combination that is zero, without the rounding noise. */
static GfWide *
find_relation (const GfDesign *self, guint named, double *size)
{
  guint n_named = self->encoding->n_named;
  GfWide *relation = g_new0 (GfWide, n_named);

  *size = 0;
  for (guint k = 0; k < n_named; k++)
    if (k == named
        || fabs (self->combinations[named][k]) * self->norms[k] > NOISE * self->norms[named])
      relation[k] = (GfWide) self->combinations[named][k];
  gf_encoding_to_named (self->encoding, relation);

  /* The constant is a difference of large numbers; this is their size. */
  for (guint k = 0; k < n_named; k++)
    {
      const GfTermLayout *layout = &self->encoding->layouts[self->encoding->layout_of[k]];
      double centre = layout->n_operands == 1 ? fabs (layout->operands[0].centre) : 0;

      *size += fabs ((double) relation[k]) * pow (centre, k - layout->first + 1);
    }
  return relation;
}

static char *
explain (const GfDesign *self, guint named)
{
  const char *name = gf_design_get_name (self, named);
  const GfTermLayout *layout = &self->encoding->layouts[self->encoding->layout_of[named]];
  g_autoptr (GString) sum = g_string_new (NULL);
  g_autofree GfWide *relation = NULL;
  guint n_addends = 0;
  double size, constant = 0;

  if (self->combinations[named] == NULL && (!layout->has_numbers || layout->n_operands > 1))
    return g_strdup_printf (_ ("%s is left out, because no row has that combination."), name);

  if (self->combinations[named] != NULL)
    relation = find_relation (self, named, &size);
  for (guint k = 0; relation != NULL && k < self->encoding->n_named; k++)
    {
      double factor = (double) (-relation[k] / relation[named]);

      if (gf_design_get_term (self, k) == GF_INTERCEPT_TERM)
        constant = fabs ((double) relation[k]) > NOISE * size ? factor : 0;
      else if (k != named && factor != 0 && n_addends++ < MOST_ADDENDS)
        append_addend (sum, factor, gf_design_get_name (self, k));
    }

  if (n_addends == 0)
    return g_strdup_printf (_ ("%s is left out, because it is the same in every row."), name);
  if (n_addends > MOST_ADDENDS)
    g_string_append (sum, " + …");
  else if (constant != 0)
    append_addend (sum, constant, NULL);
  /* Translators: the last two make an equation, as in "total = indoor + outdoor". */
  return g_strdup_printf (_ ("%s is left out, because it adds nothing: %s = %s."), name, name,
                          sum->str);
}

GfFinding *
gf_design_explain_aliasing (const GfDesign *self)
{
  guint n_aliased = self->encoding->n_named - self->rank, n_explained = 0;
  g_autoptr (GString) text = g_string_new (NULL);
  GfFinding *finding;

  if (n_aliased == 0)
    return NULL;

  for (guint k = 0; k < self->encoding->n_named && n_explained < MOST_EXPLAINED; k++)
    if (self->aliased[k])
      {
        g_autofree char *sentence = explain (self, k);

        g_string_append_printf (text, "%s%s", n_explained++ > 0 ? " " : "", sentence);
      }
  if (n_aliased > n_explained)
    {
      g_string_append_c (text, ' ');
      g_string_append_printf (text,
                              ngettext ("%s more coefficient is left out for a like reason.",
                                        "%s more coefficients are left out for like reasons.",
                                        n_aliased - n_explained),
                              gf_format_count (n_aliased - n_explained).text);
    }

  finding = gf_finding_new ("aliased", GF_SEVERITY_CAUTION, "%s", text->str);
  for (guint k = 0; k < self->encoding->n_named; k++)
    if (self->aliased[k])
      gf_design_name_columns (self, k, finding);
  return finding;
}
