#include "view/gf-model-name.h"

#include "base/gf-format.h"
#include "model/spec/gf-random-term.h"
#include "model/spec/gf-spec-edit.h"
#include "view/gf-model-title.h"

#include <glib/gi18n.h>

/* In characters. Terms longer than the first are told from another model's, if that is shorter. */
#define COMFORTABLE 24
#define LONGEST 40

typedef struct
{
  gboolean family, link, response, terms;
} Differences;

static const GfSpec *
get_spec (const GfViewModel *model)
{
  return gf_fit_get_spec (model->fit);
}

static Differences
find_differences (const GfSpec *spec, const GfViewModel *models, guint n_models)
{
  g_autofree char *terms = gf_spec_dup_label (spec);
  Differences found = { 0 };

  for (const GfViewModel *each = models; each < models + n_models; each++)
    if (each->fit != NULL)
      {
        g_autofree char *other_terms = gf_spec_dup_label (get_spec (each));

        found.family |= get_spec (each)->family != spec->family;
        found.link |= get_spec (each)->link != spec->link;
        found.response |= !g_str_equal (get_spec (each)->response->label, spec->response->label);
        found.terms |= !g_str_equal (other_terms, terms);
      }
  return found;
}

/* Writes each term of @spec that @other lacks, after @sign. */
static void
write_surplus (const GfSpec *spec, const GfSpec *other, const char *sign, GString *out)
{
  const GPtrArray *terms = spec->parts[GF_PART_MEAN]->terms;
  const GPtrArray *others = other->parts[GF_PART_MEAN]->terms;
  g_autoptr (GHashTable) labels = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint t = 0; t < others->len; t++)
    g_hash_table_add (labels, ((GfTerm *) others->pdata[t])->label);
  for (guint t = 0; t < terms->len; t++)
    if (!g_hash_table_contains (labels, ((GfTerm *) terms->pdata[t])->label))
      g_string_append_printf (out, " %s %s", sign, ((GfTerm *) terms->pdata[t])->label);
}

static char *
describe_terms (const GfViewModel *model, const GfViewModel *models)
{
  const GfSpec *spec = get_spec (model);
  char *best = gf_spec_dup_label (spec);
  gboolean is_long = g_utf8_strlen (best, -1) > COMFORTABLE;

  for (const GfViewModel *earlier = models; earlier < model && is_long; earlier++)
    if (earlier->fit != NULL)
      {
        g_autoptr (GString) change = g_string_new (gf_model_get_letter (earlier->slot));

        write_surplus (get_spec (earlier), spec, "−", change);
        write_surplus (spec, get_spec (earlier), "+", change);
        if (change->len == 1)
          /* Translators: %s is the letter of a model that has the same predictors. */
          g_string_printf (change, _ ("terms of %s"), gf_model_get_letter (earlier->slot));
        if (change->len < strlen (best))
          {
            g_free (best);
            best = g_strdup (change->str);
          }
      }
  return best;
}

static void
add_piece (GString *name, const char *piece)
{
  g_string_append_printf (name, "%s%s", name->len > 0 ? ", " : "", piece);
}

static void
write_name (const GfViewModel *model, const GfViewModel *models, guint n_models, GString *name)
{
  const GfSpec *spec = get_spec (model);
  Differences differs = find_differences (spec, models, n_models);
  g_autofree char *terms = describe_terms (model, models);

  if (differs.family)
    add_piece (name, _ (spec->family->title));
  if (differs.link && (spec->link != spec->family->links[0] || !(differs.family || differs.terms)))
    add_piece (name, spec->link->id);
  if (differs.response)
    add_piece (name, spec->response->label);
  if (differs.response && differs.terms)
    g_string_append_printf (name, " ~ %s", terms);
  else if (differs.terms || name->len == 0)
    add_piece (name, terms);

  gf_spec_write_random (spec, TRUE, name);
  if (spec->serial)
    add_piece (name, _ ("serial errors"));
  if (spec->parts[GF_PART_DISPERSION] != NULL)
    add_piece (name, _ ("varying spread"));
  if (spec->parts[GF_PART_ZERO] != NULL)
    add_piece (name, _ ("varying zeros"));
  if (spec->parts[GF_PART_THRESHOLD] != NULL)
    add_piece (name, _ ("uneven effects"));
}

static char *
dup_outline (const GfViewModel *model, const GfViewModel *models, guint n_models)
{
  g_autoptr (GString) name = g_string_new (model->fit == NULL ? model->text : NULL);

  if (model->fit != NULL)
    write_name (model, models, n_models, name);
  return gf_format_printable (name->str, LONGEST);
}

char *
gf_model_text_dup_difference (const char *text, const GPtrArray *others)
{
  g_auto (GStrv) words = g_strsplit_set (text, " ;", -1);
  guint n = g_strv_length (words), first = n, end = 0;
  g_autoptr (GString) difference = g_string_new (NULL);

  for (guint i = 0; i < others->len; i++)
    {
      g_auto (GStrv) theirs = g_strsplit_set (others->pdata[i], " ;", -1);
      guint n_theirs = g_strv_length (theirs), head = 0, tail = 0;

      while (head < MIN (n, n_theirs) && g_str_equal (words[head], theirs[head]))
        head++;
      while (head + tail < MIN (n, n_theirs)
             && g_str_equal (words[n - 1 - tail], theirs[n_theirs - 1 - tail]))
        tail++;
      if (head + tail < n)
        {
          first = MIN (first, head);
          end = MAX (end, n - tail);
        }
    }
  for (guint w = first; w < end; w++)
    if (*words[w] != '\0' && (difference->len > 0 || strspn (words[w], "+|") == 0))
      g_string_append_printf (difference, "%s%s", difference->len > 0 ? " " : "", words[w]);
  return difference->len > 0 ? gf_format_printable (difference->str, LONGEST) : NULL;
}

char *
gf_model_dup_name (const GfViewModel *model, const GfViewModel *models, guint n_models)
{
  g_autoptr (GPtrArray) twins = g_ptr_array_new ();
  g_autofree char *outline = NULL, *difference = NULL, *brief = NULL;

  if (model->name != NULL)
    return gf_format_printable (model->name, LONGEST);
  outline = dup_outline (model, models, n_models);
  for (const GfViewModel *each = models; each < models + n_models; each++)
    {
      g_autofree char *other = each->name == NULL ? dup_outline (each, models, n_models) : NULL;

      if (g_strcmp0 (other, outline) == 0)
        g_ptr_array_add (twins, (char *) each->text);
    }
  if ((difference = gf_model_text_dup_difference (model->text, twins)) == NULL)
    return g_steal_pointer (&outline);
  brief = gf_format_printable (outline, COMFORTABLE);
  return g_strconcat (brief, ", ", difference, NULL);
}

char *
gf_model_dup_legend (const GfViewModel *model, const GfViewModel *models, guint n_models)
{
  g_autofree char *name = gf_model_dup_name (model, models, n_models);

  return g_strconcat (gf_model_get_letter (model->slot), ": ", name, NULL);
}
