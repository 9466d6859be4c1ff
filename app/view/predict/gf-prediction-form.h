/* The values that a model needs for a prediction, for people to type in. Immutable. */
#pragma once

#include "model/fit/gf-fit.h"

typedef struct
{
  const char *name;
  GfColumnType type;
  GStrv choices; /* What can be picked; NULL if the value is typed. */
  char *typical; /* The median, or the commonest choice. */
  char *range;   /* Of a typed value in the rows that were fitted, in words. */
} GfFormField;

typedef struct _GfPredictionForm GfPredictionForm;

GfPredictionForm *gf_prediction_form_new (const GfFit *fit, GError **error);
void gf_prediction_form_free (GfPredictionForm *self);

guint gf_prediction_form_get_n_fields (const GfPredictionForm *self);
const GfFormField *gf_prediction_form_get_field (const GfPredictionForm *self, guint index);

/* A table of one row. The first @n_answers fields are given, each as a number or as the position of
 * a choice; the rest are typical. */
GfTable *gf_prediction_form_fill (const GfPredictionForm *self, const double *answers,
                                  guint n_answers);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfPredictionForm, gf_prediction_form_free)
