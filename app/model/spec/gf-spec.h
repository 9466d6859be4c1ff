/* What was asked for: a model, with its names checked against a table but no rows looked at.
 * Its maker fills it in; once it is shared, nobody changes it. To edit, change a copy. */
#pragma once

#include "model/family/gf-family.h"
#include "table/expr/gf-expr.h"

typedef enum
{
  GF_VARIABLE_PLAIN,  /* A column or arithmetic: a number, or a category if the column is one. */
  GF_VARIABLE_FACTOR, /* factor (x) */
  GF_VARIABLE_POLY,   /* poly (x, degree) */
  GF_VARIABLE_SPLINE, /* ns (x, degree) */
} GfVariableKind;

typedef struct
{
  GfVariableKind kind;
  GfExpr *expr;
  guint degree;
  char *reference; /* The level given as ref=, or NULL. */
  char *text;      /* As in model text; equal texts mean equal variables. */
  char *label; /* What coefficients are named after: age, log(hp), I(a + b); cyl for factor(cyl). */
} GfVariable;

/* Variables and terms never change, and are shared between the copies of a spec. */
GfVariable *gf_variable_new (GfVariableKind kind, GfExpr *expr, guint degree,
                             const char *reference);
GfVariable *gf_variable_ref (GfVariable *self);
void gf_variable_unref (GfVariable *self);

typedef struct
{
  GPtrArray *variables; /* GfVariable; more than one in an interaction. */
  char *label;          /* age, factor(cyl), age:race; without backticks. */
} GfTerm;

typedef struct
{
  gboolean intercept;
  GPtrArray *terms;   /* GfTerm, distinct, main effects first, as R orders them. */
  GPtrArray *offsets; /* GfExpr */
} GfFormula;

/* The clauses that give numbers by name, as in "; hold bottom = 0, slope = 1". */
typedef enum
{
  GF_CLAUSE_HOLD,
  GF_CLAUSE_START,
  GF_CLAUSE_EXPECT, /* With no names, it is written "expect equal". */
  GF_N_CLAUSES,
} GfClause;

typedef struct
{
  char *name;
  double value;
} GfNamedNumber;

typedef struct _GfCurve GfCurve;

typedef struct
{
  const GfFamily *family;
  const GfLink *link;
  GfVariable *response; /* PLAIN, or FACTOR; the successes of cbind (). NULL only in a draft. */
  GfExpr *failures;     /* This and the following are NULL unless given. */
  GfExpr *trials;
  GfExpr *weights;
  GfExpr *freq;
  GfExpr *sampling;             /* Survey weights. */
  GfExpr *event;                /* Where this fails, the true value is larger than the response; */
  GfExpr *at_most;              /* where this holds, it is at most the response; */
  GfExpr *up_to;                /* or it lies between the response and this. */
  GPtrArray *random;            /* GfRandomTerm; never NULL. */
  GfFormula *parts[GF_N_PARTS]; /* The mean's is always there; the others only if given. */
  GfCurve *curve;               /* NULL unless the mean is one; see gf-curve.h. */

  /* errors ar1 (time | series). With no time the rows are in order; with no series they are one.
   * No series reaches beyond a group of a random term. */
  gboolean serial;
  GfExpr *time, *series;

  /* Whether the frequencies or the weights are the table's own. The text then leaves them out, so
   * that the model is weighted for just as long as the table is. */
  GfCaseWeight case_weight;
  GArray *clauses[GF_N_CLAUSES]; /* GfNamedNumber; NULL unless given. Shared between copies. */
} GfSpec;

/* The number that a clause gives this name, or NAN. */
double gf_spec_lookup_number (const GfSpec *self, GfClause clause, const char *name);

/* Refuses a clause that is given and is not among the @allowed, which has a bit for each. */
gboolean gf_spec_check_clauses (const GfSpec *self, guint allowed, GError **error);

GfSpec *gf_spec_parse (const char *text, const GfTable *table, GError **error);

/* A draft is a model that is still being put together: it may lack a response, as in
 * "binomial: ~ age", or hold what its family does not take. It can be edited and written as text,
 * and fitted once gf_spec_check () passes. With a NULL @table, names are taken as typed. */
GfSpec *gf_spec_new_draft (void);
GfSpec *gf_spec_parse_draft (const char *text, const GfTable *table, GError **error);
gboolean gf_spec_check (const GfSpec *self, GError **error);

GfSpec *gf_spec_copy (const GfSpec *self);
GfSpec *gf_spec_ref (GfSpec *self);
void gf_spec_unref (GfSpec *self);

/* Canonical model text, which parses back to the same model. As in R, an interaction names its
 * variables in the order they first appear, so one that lacks a main effect may be renamed. */
char *gf_spec_to_text (const GfSpec *self);

/* The frequencies or weights that the table gives the model, or NULL. */
const GfExpr *gf_spec_get_case_weight (const GfSpec *self);

/* Whether the text says that some values are bounds. The response's column may say so too. */
static inline gboolean
gf_spec_has_bounds (const GfSpec *self)
{
  return self->event != NULL || self->at_most != NULL || self->up_to != NULL;
}

/* The distinct columns that the model reads. */
GStrv gf_spec_list_columns (const GfSpec *self);

/* The position of the term with the same variables as @term, or -1. */
int gf_formula_find_term (const GfFormula *self, const GfTerm *term);

/* Whether every variable of @inner is in @outer. */
gboolean gf_term_contains (const GfTerm *outer, const GfTerm *inner);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfVariable, gf_variable_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfSpec, gf_spec_unref)
