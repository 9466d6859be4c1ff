/* Edits of a model, for the sidebar and for the fixes that findings offer. Each changes @self in
 * place, so work on a gf_spec_copy (). Columns are named exactly, without backticks; whatever is
 * passed in is copied or referenced. An edit cannot fail: gf_spec_check () judges the outcome. */
#pragma once

#include "model/spec/gf-spec.h"

/* The ways of using one column that can be picked from a list. */
typedef enum
{
  GF_FORM_AS_IS,
  GF_FORM_LOG,
  GF_FORM_SQRT,
  GF_FORM_POLY,
  GF_FORM_SPLINE,
  GF_FORM_CATEGORY,
  GF_FORM_OTHER, /* Typed in as text, such as I(1/x); only ever read, never set. */
} GfForm;

/* @degree is for polynomials and splines. */
GfVariable *gf_variable_new_column (const char *column, GfForm form, guint degree);
GfForm gf_variable_get_form (const GfVariable *self);

/* The column's name if the variable reads exactly one, else NULL. */
const char *gf_variable_get_column (const GfVariable *self);

/* Keeps the link if it was chosen and the family takes it. Trials and parts that mean nothing to
 * the family go; weights and groups stay, for gf_spec_check () to refuse. */
void gf_spec_set_family (GfSpec *self, const GfFamily *family);
void gf_spec_set_link (GfSpec *self, const GfLink *link);

/* @form is as is, log or square root. The column stops being a predictor. NULL leaves a draft. */
void gf_spec_set_response (GfSpec *self, const char *column, GfForm form);

/* For a response of two levels, names the one that is not the event; NULL lets Goodfit decide. */
void gf_spec_set_non_event (GfSpec *self, const char *level);

/* Makes the response the condition that @column has this @value, a level or a number as text. */
void gf_spec_set_event (GfSpec *self, const GfTable *table, const GfColumn *column,
                        const char *value);

/* That value if the variable is such a condition, else NULL. */
char *gf_variable_dup_event (const GfVariable *self);

/* NULL unsets. The column stops being a predictor. Trials replace the failures of cbind (). */
void gf_spec_set_trials (GfSpec *self, const char *column);
void gf_spec_set_weights (GfSpec *self, const char *column);
void gf_spec_set_sampling (GfSpec *self, const char *column);
void gf_spec_set_freq (GfSpec *self, const char *column);

/* Replaces whatever says which values are bounds; each may be NULL. Their columns stop being
 * predictors. */
void gf_spec_set_bounds (GfSpec *self, GfExpr *event, GfExpr *at_most, GfExpr *up_to);

/* Replaces the offsets of the mean; @form is as is or log. NULL unsets. */
void gf_spec_set_offset (GfSpec *self, const char *column, GfForm form);

void gf_spec_set_intercept (GfSpec *self, GfPart part, gboolean intercept);

/* The first variable of the part that reads @column and no other, or NULL. */
GfVariable *gf_spec_find_predictor (const GfSpec *self, GfPart part, const char *column);

/* Adds a main effect; a column that another part has already keeps the form that it has there. */
void gf_spec_add_predictor (GfSpec *self, GfPart part, const char *column);

/* Drops every term of the part that reads the column, interactions and random slopes included. */
void gf_spec_remove_predictor (GfSpec *self, GfPart part, const char *column);

/* These three reach every term of every part. The first two apply to each variable that reads
 * @column and no other; a NULL @level restores the first level as the reference. */
void gf_spec_set_form (GfSpec *self, const char *column, GfForm form, guint degree);
void gf_spec_set_reference (GfSpec *self, const char *column, const char *level);
void gf_spec_replace_variable (GfSpec *self, const GfVariable *from, GfVariable *to);

/* Adds the product of the variables, unless it is there; a part that was not given is started.
 * One variable makes a main effect. */
void gf_spec_add_term (GfSpec *self, GfPart part, GfVariable *const *variables, guint n_variables);

/* Drops the term at @position of the part's formula, and no other. A dispersion or zero part that
 * is left with just its intercept goes too, here and in gf_spec_remove_predictor (). */
void gf_spec_drop_term (GfSpec *self, GfPart part, guint position);

/* Leaves the null model: an intercept, the offset and any groups, constant in every part. */
void gf_spec_clear_terms (GfSpec *self);

void gf_spec_rename_column (GfSpec *self, const char *from, const char *to);
void gf_spec_rename_level (GfSpec *self, const char *column, const char *from, const char *to);

/* The terms of the mean for a list or a legend, "age + lwt + race", or that there are none. */
char *gf_spec_dup_label (const GfSpec *self);

/* NAN takes the name out, and the clause with its last name. With a NULL @name the clause is left
 * with no names, or for NAN goes. */
void gf_spec_set_number (GfSpec *self, GfClause clause, const char *name, double value);
