/* A run, and its specs, samples and fits. */
#include "engine/gf-run-private.h"
#include "model/fit/gf-suggest.h"
#include "model/spec/gf-spec-edit.h"

#include <glib/gi18n.h>

/* A fit with its residuals, leverages and other memos holds about this many numbers for each row.
 */
#define FIT_VALUES_PER_ROW 12

GfRun *
gf_run_new (GfCache *cache, GfRecipe *recipe, GfProgress *progress)
{
  GfRun *self = g_new0 (GfRun, 1);

  self->cache = gf_cache_ref (cache);
  self->lease = gf_cache_lease_new ();
  self->recipe = recipe != NULL ? gf_recipe_ref (recipe) : NULL;
  self->progress = progress != NULL ? gf_progress_ref (progress) : NULL;
  return self;
}

void
gf_run_free (GfRun *self)
{
  for (guint slot = 0; slot < GF_MAX_MODELS; slot++)
    {
      g_free (self->models[slot].text);
      g_free (self->models[slot].refusal);
    }
  g_clear_pointer (&self->where, gf_expr_unref);
  g_clear_pointer (&self->aside, gf_expr_unref);
  g_free (self->validation_refusal);
  g_clear_pointer (&self->new_rows, gf_table_unref);
  g_clear_pointer (&self->progress, gf_progress_unref);
  g_clear_pointer (&self->recipe, gf_recipe_unref);
  g_ptr_array_unref (self->lease);
  gf_cache_unref (self->cache);
  g_free (self);
}

GfRun *
gf_run_new_beside (const GfRun *self, GfRecipe *recipe)
{
  return gf_run_new (self->cache, recipe, self->progress);
}

void
gf_run_focus_cache (GfCache *cache, const GfRecipe *recipe)
{
  gf_cache_focus (cache, gf_key_for_file (recipe).text);
}

GfCache *
gf_run_get_cache (const GfRun *self)
{
  return self->cache;
}

const GfRecipe *
gf_run_get_recipe (const GfRun *self)
{
  return self->recipe;
}

GfProgress *
gf_run_get_progress (const GfRun *self)
{
  return self->progress;
}

typedef struct
{
  GfRun *run;
  const GfRecipeModel *model;
  GfSpec **specs;
  guint n_specs;
  GfSample *sample;
} Input;

static gpointer
make_sample (gpointer data, GfProgress *progress, GError **error)
{
  const Input *input = data;
  const GfRun *run = input->run;

  return gf_sample_new (run->table, input->specs, input->n_specs, run->where, run->recipe->excluded,
                        progress, error);
}

static gsize
weigh_sample (gconstpointer sample)
{
  return gf_sample_get_n_rows (sample) * sizeof (guint32);
}

static const GfCacheKind sample_kind = { make_sample, (GDestroyNotify) gf_sample_unref,
                                         weigh_sample };

static gboolean
choose_family (GfRun *run, GfSpec *spec, GfProgress *progress, GError **error)
{
  g_autoptr (GfSample) sample =
      make_sample (&(Input){ .run = run, .specs = &spec, .n_specs = 1 }, progress, error);
  const GfFamily *family = sample != NULL ? gf_suggest_family (spec, sample, progress) : NULL;

  /* A suggestion that was cut short must not be kept. */
  if (sample == NULL || !gf_progress_check (progress, error))
    return FALSE;
  if (family != NULL && family != spec->family)
    gf_spec_set_family (spec, family);
  return TRUE;
}

static gpointer
make_spec (gpointer data, GfProgress *progress, GError **error)
{
  const Input *input = data;
  g_autoptr (GfSpec) spec = gf_spec_parse_draft (input->model->text, input->run->table, error);

  if (spec == NULL
      || (input->model->choice == GF_FAMILY_TO_CHOOSE && spec->response != NULL
          && !choose_family (input->run, spec, progress, error))
      || !gf_spec_check (spec, error))
    return NULL;
  return g_steal_pointer (&spec);
}

static gsize
weigh_spec (gconstpointer spec)
{
  return 1024 * (gsize) (((const GfSpec *) spec)->parts[GF_PART_MEAN]->terms->len + 1);
}

static const GfCacheKind spec_kind = { make_spec, (GDestroyNotify) gf_spec_unref, weigh_spec };

GfSpec *
gf_run_get_spec (GfRun *self, guint slot, GError **error)
{
  Input input = { .run = self, .model = gf_recipe_get_model (self->recipe, slot) };
  GfRunModel *model;
  GfKey key;

  if (input.model == NULL)
    {
      g_set_error_literal (error, GF_ERROR, GF_ERROR_MODEL,
                           _ ("There is no model yet. Choose a response first."));
      return NULL;
    }

  model = &self->models[slot];
  if (model->spec != NULL || !gf_run_prepare_rows (self, error))
    return model->spec;

  key =
      gf_key_derive (&self->rows_key, input.model->choice == GF_FAMILY_TO_CHOOSE ? "draft" : "spec",
                     input.model->text, NULL);
  model->spec =
      gf_cache_get (self->cache, self->lease, key.text, &spec_kind, &input, self->progress, error);
  if (model->spec != NULL)
    model->text = gf_spec_to_text (model->spec);
  return model->spec;
}

/* Lends the rows that a model would use alone. */
static GfSample *
get_own_sample (GfRun *self, guint slot, GError **error)
{
  GfSpec *spec = gf_run_get_spec (self, slot, error);
  Input input = { .run = self, .specs = &spec, .n_specs = 1 };
  GfRunModel *model;
  GfKey key;

  if (spec == NULL)
    return NULL;

  model = &self->models[slot];
  key = gf_key_derive (&self->rows_key, "sample", model->text, NULL);
  if (model->sample == NULL)
    model->sample = gf_cache_get (self->cache, self->lease, key.text, &sample_kind, &input,
                                  self->progress, error);
  return model->sample;
}

/* The rows complete for every model that has any rows of its own. */
static GfSample *
get_shared_sample (GfRun *self, GfKey *key, GError **error)
{
  GfSpec *specs[GF_MAX_MODELS];
  Input input = { .run = self, .specs = specs };

  *key = self->rows_key;
  for (guint i = 0; i < self->recipe->n_models; i++)
    {
      guint slot = self->recipe->models[i].slot;

      if (get_own_sample (self, slot, NULL) == NULL)
        continue;
      specs[input.n_specs++] = self->models[slot].spec;
      *key = gf_key_derive (key, "sample", self->models[slot].text, NULL);
    }

  if (!gf_progress_check (self->progress, error))
    return NULL;
  return gf_cache_get (self->cache, self->lease, key->text, &sample_kind, &input, self->progress,
                       error);
}

static gpointer
make_fit (gpointer data, GfProgress *progress, GError **error)
{
  const Input *input = data;

  return gf_fit_new (input->specs[0], input->sample, progress, error);
}

static gsize
weigh_fit (gconstpointer fit)
{
  gsize n_parameters = gf_fit_get_summary (fit)->n_parameters;

  return (32 << 10) + sizeof (double) * 4 * n_parameters * n_parameters
         + sizeof (double) * FIT_VALUES_PER_ROW * gf_sample_get_n_rows (gf_fit_get_sample (fit));
}

static const GfCacheKind fit_kind = { make_fit, (GDestroyNotify) gf_fit_unref, weigh_fit };

GfFit *
gf_run_get_fit (GfRun *self, guint slot, GfRunRows rows, GError **error)
{
  Input input = { .sample = get_own_sample (self, slot, error), .n_specs = 1 };
  GfKey rows_key = self->rows_key;
  GfRunModel *model;

  if (input.sample == NULL)
    return NULL;

  if (rows == GF_RUN_SHARED_ROWS)
    {
      GfKey shared_key;
      GfSample *shared = get_shared_sample (self, &shared_key, error);

      if (shared == NULL)
        return NULL;

      /* Where the other models cost it no rows, one fit serves every page. */
      if (!gf_sample_equal (shared, input.sample))
        {
          input.sample = shared;
          rows_key = shared_key;
        }
    }

  model = &self->models[slot];
  model->fit_key = gf_key_derive (&rows_key, "fit", model->text, NULL);
  input.specs = &model->spec;
  return gf_cache_get (self->cache, self->lease, model->fit_key.text, &fit_kind, &input,
                       self->progress, error);
}
