/* Edits of a model's curve, in the manner of gf-spec-edit.h. A curve goes when an edit takes one of
 * its inputs out of the terms, or changes its form. */
#pragma once

#include "model/curve/gf-curve.h"
#include "model/spec/gf-spec-edit.h"

gboolean gf_family_takes_curves (const GfFamily *family);

/* Takes @curve over, in place of any other and of the terms that read its columns. Parameters stay
 * held or separate where their names do. */
void gf_spec_take_curve (GfSpec *self, GfCurve *curve);

/* The same for someone who picks a curve from a list: each level of a category among the terms gets
 * its own curve, and one for a share of events runs between 0 and 1. */
void gf_spec_choose_curve (GfSpec *self, GfCurve *curve, const GfTable *table);

/* The same for a @named curve along a @column; with NULL, for a formula to go on from: that of the
 * present curve, or a straight line. */
void gf_spec_choose_curve_along (GfSpec *self, const GfNamedCurve *named, const char *column,
                                 const GfTable *table);

/* The @column itself, or 10 to its power. */
GfExpr *gf_curve_input_new (const char *column, gboolean holds_logarithms);

/* It stops being separate. NAN lets it go. */
void gf_spec_hold_parameter (GfSpec *self, guint parameter, double value);

/* Makes @column give the groups: for the parameters that are separate, or else for all that are not
 * held. With NULL there is one curve. */
void gf_spec_set_curve_groups (GfSpec *self, const GfColumn *column);

/* Gives each level of @group, a column, its own value of a parameter; with NULL they share it. */
void gf_spec_separate_parameter (GfSpec *self, guint parameter, GfVariable *group);

/* If the curve has no groups and the terms have a category, separates all that is not held. */
void gf_spec_separate_curves (GfSpec *self, const GfTable *table);

/* A value at which to hold a parameter until the user gives one: its usual value, or a round one of
 * the size that the table's columns suggest. */
double gf_spec_suggest_held_value (const GfSpec *self, guint parameter, const GfTable *table);

/* To two digits, as someone would type it. */
double gf_round_roughly (double value);

/* The term's variable that a parameter is separate for, or NULL. */
GfVariable *gf_spec_get_parameter_group (const GfSpec *self, guint parameter);

/* For a list or a legend: "hill(dose); ec50 ~ drug; bottom = 0". */
char *gf_spec_dup_curve_label (const GfSpec *self);

/* For the spec's own parser and edits. The first makes a parameter of a name that was taken for a
 * column because there was no table, and returns its position or -1. */
int gf_spec_make_parameter (GfSpec *self, const char *name);
void gf_spec_tidy_curve (GfSpec *self);
void gf_spec_drop_curve_along (GfSpec *self, const char *column);
void gf_spec_rename_in_curve (GfSpec *self, const char *column, const char *from, const char *to);
