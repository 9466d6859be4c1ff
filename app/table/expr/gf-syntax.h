/* The grammar that expressions, filters and model text share, with R's operators and precedence.
 * A tree knows nothing of tables. Brackets are kept, and a run of operators of one precedence is
 * one node, so that a tree is only as deep as its text is nested. */
#pragma once

#include "base/gf-error.h"

typedef enum
{
  GF_OP_NONE,
  GF_OP_SEMICOLON,
  GF_OP_TILDE,
  GF_OP_OR,
  GF_OP_AND,
  GF_OP_NOT,
  GF_OP_EQUAL,
  GF_OP_UNEQUAL,
  GF_OP_LESS,
  GF_OP_AT_MOST,
  GF_OP_MORE,
  GF_OP_AT_LEAST,
  GF_OP_PLUS,
  GF_OP_MINUS,
  GF_OP_TIMES,
  GF_OP_DIVIDE,
  GF_OP_IN,
  GF_OP_MODULO,
  GF_OP_COLON,
  GF_OP_POWER,
  GF_N_OPS,
} GfOp;

typedef enum
{
  GF_SYNTAX_NUMBER,   /* Also TRUE, FALSE and NA, which have a text. */
  GF_SYNTAX_STRING,   /* "text" */
  GF_SYNTAX_NAME,     /* text or `text` */
  GF_SYNTAX_DOT,      /* . */
  GF_SYNTAX_BLANK,    /* ? */
  GF_SYNTAX_CALL,     /* text (children) */
  GF_SYNTAX_BRACKETS, /* (child) */
  GF_SYNTAX_PREFIX,   /* op child */
  GF_SYNTAX_CHAIN,    /* child op child op child, from the left */
} GfSyntaxKind;

typedef struct _GfSyntax GfSyntax;

struct _GfSyntax
{
  GfSyntaxKind kind;
  GfOp op;          /* Of a prefix; for a chain, its first. */
  GfOp join;        /* In a chain, the operator before this child. */
  gboolean doubled; /* That operator was written twice, as in ||. */
  double number;
  char *text;
  char *keyword; /* In a call, the name given to this argument, or NULL. */
  guint n_children;
  GfSyntax **children;
};

/* After a semicolon, a clause such as `hold a = 1, "b c" = 2` is a call without its brackets, and
 * in it `name ()` is just the name. */
GfSyntax *gf_syntax_parse (const char *text, GError **error);

GfSyntax *gf_syntax_new (GfSyntaxKind kind, const char *text);
void gf_syntax_add (GfSyntax *self, GfSyntax *child);

/* A copy stands alone: it has no join and no keyword. */
GfSyntax *gf_syntax_copy (const GfSyntax *self);
void gf_syntax_free (GfSyntax *self);

gboolean gf_syntax_is_call (const GfSyntax *self, const char *function);

/* Whether it is a chain of operators with the precedence of @op. */
gboolean gf_syntax_is_chain (const GfSyntax *self, GfOp op);

/* What is inside any brackets. */
const GfSyntax *gf_syntax_unwrap (const GfSyntax *self);

/* May write a node in a way of its own, and then returns TRUE. */
typedef gboolean (*GfSyntaxWriter) (const GfSyntax *node, GString *out, gconstpointer data);

/* Spaced as R prints it. Without a @writer, the text parses back to the same tree. */
void gf_syntax_write (const GfSyntax *self, GString *out, GfSyntaxWriter writer,
                      gconstpointer data);
char *gf_syntax_to_text (const GfSyntax *self);

/* For people: names have no backticks. */
char *gf_syntax_to_label (const GfSyntax *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfSyntax, gf_syntax_free)
