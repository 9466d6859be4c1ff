#include "assess/diagnostics/gf-remedy-path.h"

#include "assess/diagnostics/gf-diagnosis.h"
#include "assess/diagnostics/gf-remedy-limits-private.h"

#include <glib/gi18n.h>

/* The limits on remedies end a path sooner; this bounds the work whatever happens. */
#define MOST_STEPS 8

const GfParam gf_param_follow_remedies = {
  .id = "follow-remedies",
  .title = N_ ("Follow the remedies"),
  .help = N_ ("Take the first remedy again and again, and show where that ends"),
  .type = GF_PARAM_FLAG,
  .fallback = "false",
};

GfFinding *
gf_findings_find_remedy (const GPtrArray *findings)
{
  for (guint k = 0; k < findings->len; k++)
    if (((GfFinding *) findings->pdata[k])->fix != NULL)
      return findings->pdata[k];
  return NULL;
}

static void
clear_step (gpointer data)
{
  GfRemedyStep *step = data;

  gf_finding_unref (step->finding);
  gf_fit_unref (step->fit);
}

/* NULL if the remedy fails, as one may that was too costly to try before it was offered. */
static GfFit *
take_remedy (const GfFit *fit, const GfFinding *finding, GfProgress *progress)
{
  GfSample *sample = gf_fit_get_sample (fit);
  g_autoptr (GfSpec) spec = gf_spec_parse (finding->fix, gf_sample_get_table (sample), NULL);
  g_autoptr (GfFit) remedy = spec != NULL ? gf_fit_new (spec, sample, progress, NULL) : NULL;

  return remedy != NULL && !gf_remedy_is_broken (remedy, fit) ? g_steal_pointer (&remedy) : NULL;
}

GfRemedyPath *
gf_remedy_path_new (const GfFit *fit, const GfOptions *options, GfProgress *progress,
                    GError **error)
{
  g_autoptr (GfRemedyPath) self = g_new0 (GfRemedyPath, 1);

  self->steps = g_array_new (FALSE, FALSE, sizeof (GfRemedyStep));
  g_array_set_clear_func (self->steps, clear_step);
  while ((self->findings = gf_fit_list_findings (fit, options, progress, error)) != NULL)
    {
      GfRemedyStep step = { gf_findings_find_remedy (self->findings) };

      if (step.finding == NULL || self->steps->len == MOST_STEPS
          || (step.fit = take_remedy (fit, step.finding, progress)) == NULL)
        return gf_progress_check (progress, error) ? g_steal_pointer (&self) : NULL;
      gf_finding_ref (step.finding);
      step.aic_drop = gf_remedy_measure_aic_drop (step.fit, fit);
      g_array_append_val (self->steps, step);
      g_clear_pointer (&self->findings, g_ptr_array_unref);
      gf_progress_set_fraction (progress, self->steps->len / (self->steps->len + 2.0));
      fit = step.fit;
    }
  return NULL;
}

void
gf_remedy_path_free (GfRemedyPath *self)
{
  g_array_unref (self->steps);
  g_clear_pointer (&self->findings, g_ptr_array_unref);
  g_free (self);
}
