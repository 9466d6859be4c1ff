#include "view/compare/gf-losses.h"

#include "assess/compare/gf-likeness.h"

#include <glib/gi18n.h>
#include <math.h>

static const struct
{
  const char *key;
  const char *title, *held_out, *meaning, *formula;
  glong offset; /* In a GfLoss. */
  GfBetter better;
} kinds[GF_N_LOSSES] = {
  { "rmse", N_ ("RMSE"), N_ ("RMSE, held out"),
    N_ ("The typical error in predicting rows that the model has not seen, in the units of the "
        "response’s column. Lower is better."),
    "√(Σ (y − ŷ)² / n)", G_STRUCT_OFFSET (GfLoss, rmse), GF_BETTER_LOWER },
  { "cross_entropy", N_ ("Cross-entropy"), N_ ("Cross-entropy, held out"),
    N_ ("How surprised the model is, on average, by rows that it has not seen. Unlike RMSE, it "
        "also judges the spread that the model claims. Lower is better."),
    "−Σ log f(y) / n", G_STRUCT_OFFSET (GfLoss, cross_entropy), GF_BETTER_LOWER },
  { "auc", N_ ("AUC"), N_ ("AUC, held out"),
    N_ ("How often an event gets a higher risk than a non-event, among rows that the model has not "
        "seen. 0.5 is guessing, and 1 is perfect."),
    NULL, G_STRUCT_OFFSET (GfLoss, auc), GF_BETTER_HIGHER },
  { "brier", N_ ("Brier score"), N_ ("Brier score, held out"),
    N_ ("The mean squared error of the risks, in rows that the model has not seen. Lower is "
        "better, and always saying 50:50 scores 0.25."),
    NULL, G_STRUCT_OFFSET (GfLoss, brier), GF_BETTER_LOWER },
  { "calibration_slope", N_ ("Calibration slope"), N_ ("Calibration slope"),
    N_ ("Ideally 1. Below 1 the risks are too extreme, as after overfitting; above 1 they are too "
        "timid."),
    "logit P(y = 1) = a + b logit p", G_STRUCT_OFFSET (GfLoss, calibration.slope),
    GF_BETTER_NEITHER },
  { "calibration_intercept", N_ ("Calibration intercept"), N_ ("Calibration intercept"),
    N_ ("Ideally 0. Above 0, events are more common than predicted; below 0, rarer. It is found "
        "with the slope held at 1."),
    "logit P(y = 1) = a + logit p", G_STRUCT_OFFSET (GfLoss, calibration.intercept),
    GF_BETTER_NEITHER },
};

const char *
gf_loss_get_title (GfLossKind kind)
{
  return _ (kinds[kind].title);
}

const char *
gf_loss_get_held_out_title (GfLossKind kind)
{
  return _ (kinds[kind].held_out);
}

double
gf_loss_get (const GfLoss *loss, GfLossKind kind)
{
  return G_STRUCT_MEMBER (double, loss, kinds[kind].offset);
}

GfLossKind
gf_losses_find_first (const GfLosses *self)
{
  for (guint i = 0; i < self->compared.n; i++)
    if (!isnan (self->of[i].training.rmse))
      return GF_LOSS_RMSE;
  return GF_LOSS_CROSS_ENTROPY;
}

static gboolean
share_response (guint a, guint b, gconstpointer data)
{
  const GfLosses *self = data;

  return g_strcmp0 (self->of[a].groups, self->of[b].groups) == 0
         && gf_fits_check_same_response (self->compared.fits[a], self->compared.fits[b]) == NULL;
}

static gboolean
share_rmse (guint a, guint b, gconstpointer data)
{
  const GfLosses *self = data;

  if (!self->of[a].has_own_units || !self->of[b].has_own_units)
    return share_response (a, b, data);
  return g_strcmp0 (self->of[a].groups, self->of[b].groups) == 0
         && gf_fits_share_subject (self->compared.fits[a], self->compared.fits[b]);
}

static gboolean
share_cross_entropy (guint a, guint b, gconstpointer data)
{
  const GfLosses *self = data;

  return g_strcmp0 (self->of[a].groups, self->of[b].groups) == 0
         && gf_fits_check_comparable (self->compared.fits[a], self->compared.fits[b]) == NULL;
}

GfStandings
gf_losses_rank (const GfLosses *self, GfLossKind kind)
{
  GfStandings standings = { self->compared.n };

  for (guint i = 0; i < self->compared.n; i++)
    standings.of[i].value = gf_loss_get (&self->of[i].held_out, kind);
  if (kinds[kind].better != GF_BETTER_NEITHER)
    gf_standings_settle (&standings, kinds[kind].better,
                         kind == GF_LOSS_RMSE            ? share_rmse
                         : kind == GF_LOSS_CROSS_ENTROPY ? share_cross_entropy
                                                         : share_response,
                         self);
  return standings;
}

const char *
gf_losses_explain (const GfLosses *self, guint i, GfLossKind kind, double value)
{
  const GfFit *fit = self->compared.fits[i];

  if (isfinite (value))
    return NULL;
  if (self->of[i].failure != NULL)
    return self->of[i].failure;
  if (isinf (value))
    return _ ("A held-out row was impossible under the model fitted without it.");
  if (kind >= GF_LOSS_AUC)
    return isnan (self->of[i].held_out.auc)
               ? _ ("It needs both events and non-events.")
               : _ ("The risks are all alike, or they part events from non-events perfectly.");
  if (kind == GF_LOSS_RMSE && gf_fit_has (fit, GF_TRAIT_CATEGORIES))
    return _ ("Levels are not amounts, so their errors have no size.");
  if (kind == GF_LOSS_RMSE && gf_fit_has (fit, GF_TRAIT_CENSORED))
    return gf_fit_explain_lack (fit, GF_TRAIT_NUMBERS);
  if (kind == GF_LOSS_CROSS_ENTROPY && isnan (gf_fit_get_summary (fit)->log_likelihood))
    return _ ("This model has no likelihood.");
  return _ ("A prediction has no value on the scale of the response.");
}

static gboolean
applies (const GfLosses *self, guint i, GfLossKind kind)
{
  return kind < GF_LOSS_AUC || gf_fit_has_deciles (self->compared.fits[i]);
}

static gboolean
applies_to_any (const GfLosses *self, GfLossKind kind)
{
  for (guint i = 0; i < self->compared.n; i++)
    if (applies (self, i, kind))
      return TRUE;
  return FALSE;
}

static GfCell
get_cell (const GfLosses *self, guint i, GfLossKind kind, double value)
{
  const char *reason = gf_losses_explain (self, i, kind, value);

  if (!applies (self, i, kind))
    return gf_cell_none ();
  if (isnan (value))
    return gf_cell_undefined (reason);
  return kind >= GF_LOSS_SLOPE ? gf_cell_fixed (value, 3)
                               : gf_cell_note (gf_cell_number (value), reason);
}

static gboolean
has_interval (const GfLosses *self, GfLossKind kind)
{
  return self->of[0].reach > 0 && (kind == GF_LOSS_AUC || kind >= GF_LOSS_SLOPE);
}

static GfCell
get_interval (const GfModelLosses *model, GfLossKind kind)
{
  double value = gf_loss_get (&model->held_out, kind);
  double se = kind == GF_LOSS_AUC     ? model->auc_se
              : kind == GF_LOSS_SLOPE ? model->held_out.calibration.slope_se
                                      : model->held_out.calibration.intercept_se;
  double half = model->uncertain == NULL ? model->reach * se : (double) NAN;
  double lower = value - half, upper = value + half;

  return kind == GF_LOSS_AUC ? gf_cell_interval (CLAMP (lower, 0, 1), CLAMP (upper, 0, 1))
                             : gf_cell_interval (lower, upper);
}

static GfCell
get_held_out_cell (const GfLosses *self, guint i, GfLossKind kind)
{
  double value = gf_loss_get (&self->of[i].held_out, kind);
  GfCell interval = get_interval (&self->of[i], kind);

  return has_interval (self, kind) && isfinite (interval.value)
             ? gf_cell_with_range (value, interval.value, interval.upper, 3)
             : get_cell (self, i, kind, value);
}

static void
add_held_out (const GfLosses *self, GfNode *table, GfLossKind kind, const char *key)
{
  GfStandings standings = gf_losses_rank (self, kind);
  GfNode *row = gf_node_add_row (table, key, gf_cell_text (_ (kinds[kind].held_out)));

  gf_node_explain (row, _ (kinds[kind].meaning), kinds[kind].formula);
  gf_node_hide (kind < gf_losses_find_first (self) ? row : NULL);
  for (guint i = 0; i < self->compared.n; i++)
    gf_node_add_cell (row, gf_cell_best (get_held_out_cell (self, i, kind), standings.of[i].best));
}

static void
add_training (const GfLosses *self, GfNode *table, GfLossKind kind)
{
  g_autofree char *key = g_strconcat ("training_", kinds[kind].key, NULL);
  /* Translators: %s is a measure of error, such as RMSE. */
  g_autofree char *title = g_strdup_printf (_ ("%s, training"), _ (kinds[kind].title));
  GfNode *row = gf_node_add_row (table, key, gf_cell_text (title));

  gf_node_explain (row,
                   _ ("The same measure on the rows that the model was fitted on. It flatters the "
                      "model: a wide gap to the held-out value means overfitting."),
                   NULL);
  gf_node_hide (kind < gf_losses_find_first (self) ? row : NULL);
  for (guint i = 0; i < self->compared.n; i++)
    gf_node_add_cell (row, get_cell (self, i, kind, gf_loss_get (&self->of[i].training, kind)));
}

static void
add_intervals (const GfLosses *self, GfNode *table, GfLossKind kind)
{
  g_autofree char *key = g_strconcat (kinds[kind].key, "_*", NULL);
  GfNode *row = gf_node_hide (gf_node_add_row (table, key, gf_cell_none ()));

  for (guint i = 0; i < self->compared.n; i++)
    gf_node_add_cell (row, applies (self, i, kind) ? get_interval (&self->of[i], kind)
                                                   : gf_cell_none ());
}

void
gf_losses_add_headlines (const GfLosses *self, GfNode *table)
{
  for (GfLossKind kind = 0; kind <= GF_LOSS_AUC && applies_to_any (self, kind); kind++)
    add_held_out (self, table, kind, NULL);
}

void
gf_losses_add_rows (const GfLosses *self, GfNode *table)
{
  for (GfLossKind kind = 0; kind < GF_N_LOSSES && applies_to_any (self, kind); kind++)
    {
      if (kind <= GF_LOSS_AUC)
        add_training (self, table, kind);
      add_held_out (self, table, kind, kinds[kind].key);
      if (has_interval (self, kind))
        add_intervals (self, table, kind);
    }
  for (guint i = 0; i < self->compared.n; i++)
    if (!self->of[i].has_own_units && self->of[i].failure == NULL)
      gf_node_add_note (table,
                        _ ("The transform in model %s cannot be undone, so its RMSE is on the "
                           "transformed scale."),
                        gf_compared_get_letter (&self->compared, i));
}

/* A model with one risk for everybody has nothing to draw. */
guint
gf_losses_list_risks (const GfLosses *self, GfViewModel *models, const GfRisks **risks)
{
  guint n = 0;

  for (guint i = 0; i < self->compared.n; i++)
    if (self->of[i].held_out.risks != NULL
        && gf_fit_get_summary (self->compared.fits[i])->n_coefficients > 1)
      {
        models[n] = *self->compared.models[i];
        risks[n++] = self->of[i].held_out.risks;
      }
  return n;
}
