/* A mean that is a curve, as a model's text gives it: a formula, the columns that it reads, and
 * which of its parameters differ between groups. Those columns and groups are also the terms of the
 * spec's mean, so that whatever asks for a model's predictors finds them. */
#pragma once

#include "model/curve/gf-named-curve.h"
#include "model/curve/gf-tape.h"
#include "model/spec/gf-spec.h"

struct _GfCurve
{
  const GfNamedCurve *named; /* NULL for a typed formula. */
  GfExpr *formula;           /* All its names are taken as typed; a named curve's input is x. */
  GPtrArray *inputs;         /* GfExpr */
  guint n_parameters;
  GStrv parameters;
  char **groups; /* For each parameter, NULL or the column whose levels each have their own. */
};

GfCurve *gf_curve_new_named (const GfNamedCurve *named, GfExpr *input);

/* The names in @formula that are not columns of @table are its parameters. With no table, none is.
 */
GfCurve *gf_curve_new_typed (const GfSyntax *formula, const GfTable *table, GError **error);
GfCurve *gf_curve_copy (const GfCurve *self);
void gf_curve_free (GfCurve *self);

/* Its position, or -1. */
int gf_curve_find_parameter (const GfCurve *self, const char *name);

/* What the descriptor says of a parameter; NULL in a typed formula. */
const GfCurveParameter *gf_curve_describe (const GfCurve *self, guint parameter);

/* The first column that any parameter is separate for, or NULL. */
const char *gf_curve_get_group (const GfCurve *self);

/* Whether @variable is one of its inputs; or one of those or of its groups. */
gboolean gf_curve_has_input (const GfCurve *self, const GfVariable *variable);
gboolean gf_curve_reads (const GfCurve *self, const GfVariable *variable);

/* As in model text: "hill(dose)" or "curve(a * x^b)". */
char *gf_curve_dup_call (const GfCurve *self, gboolean for_people);

/* The formula with these texts in place of its parameters and its inputs. */
char *gf_curve_dup_formula (const GfCurve *self, const char *const *parameters,
                            const char *const *inputs);

GfTape *gf_curve_new_tape (const GfCurve *self);

/* Writes @n heights of a typical such curve, for a picture. */
void gf_named_curve_sketch (const GfNamedCurve *named, double *y, guint n);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfCurve, gf_curve_free)
