/* The random terms of a model, such as (Days | Subject), and the edits of them. As in
 * gf-spec-edit.h, an edit changes the spec in place and cannot fail. */
#pragma once

#include "model/spec/gf-spec.h"

typedef struct
{
  GPtrArray *factors; /* GfExpr, each a column. Each combination of their values is a group. */
  GfFormula *effects; /* What varies between the groups. */
  gboolean correlated;
} GfRandomTerm;

GfRandomTerm *gf_random_term_copy (const GfRandomTerm *self);
void gf_random_term_free (GfRandomTerm *self);

/* For people: "Subject", "B:V". */
char *gf_random_term_dup_grouping (const GfRandomTerm *self);

/* Its last factor, which names the groups within those of any others. */
const char *gf_random_term_get_column (const GfRandomTerm *self);

/* Whether @slope, a term of the mean, reads none of its factors. */
gboolean gf_random_term_can_vary (const GfRandomTerm *self, const GfTerm *slope);

/* Adds or drops a slope. When the last goes, the intercept varies. */
void gf_random_term_set_slope (GfRandomTerm *self, const GfTerm *slope, gboolean varies);

/* Whether both have the same factors, in any order. */
gboolean gf_random_term_shares_grouping (const GfRandomTerm *self, const GfRandomTerm *other);

/* Appends " + (x | g)" for each random term: as model text, or for people. */
void gf_spec_write_random (const GfSpec *self, gboolean for_people, GString *out);

/* The groupings for people, "B and B:V"; or NULL. */
char *gf_spec_dup_groupings (const GfSpec *self);

/* Whether the only random term is one intercept. */
gboolean gf_spec_has_one_intercept (const GfSpec *self);

/* The first term whose last factor is @column, or NULL. The edits below name a grouping so too. */
GfRandomTerm *gf_spec_find_grouping (const GfSpec *self, const char *column);

/* Adds a random intercept. The column stops being a predictor. */
void gf_spec_add_grouping (GfSpec *self, const char *column);

/* Gives @column a group for each of its values within each group of @outer; or if that is NULL,
 * just one for each value. It adds a random intercept if there is none, and keeps the predictors.
 */
void gf_spec_nest_grouping (GfSpec *self, const char *column, const char *outer);

/* The nearest earlier term that the one at @position could be nested in, or NULL. */
const GfRandomTerm *gf_spec_get_outer_grouping (const GfSpec *self, guint position);

/* Groups the term at @position by @column, within that outer grouping if it is to be @nested; one
 * past the last adds a term, and NULL removes one. Terms that were nested in it follow. A column
 * that is not nested stops being a predictor. */
void gf_spec_set_grouping (GfSpec *self, guint position, const char *column, gboolean nested);

void gf_spec_add_slope (GfSpec *self, const char *grouping, GfVariable *variable);

/* Drops the slopes that read @column: of one grouping, or of all for NULL. */
void gf_spec_remove_slopes (GfSpec *self, const char *grouping, const char *column);
gboolean gf_spec_has_slope (const GfSpec *self, const char *grouping, const char *column);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfRandomTerm, gf_random_term_free)
