/* The tokens of the grammar, shared by its reader and its writer. */
#pragma once

#include "table/expr/gf-syntax.h"

typedef struct
{
  const char *written; /* With its spaces. */
  int binary;          /* Precedence, the tightest highest; 0 if it cannot be used that way. */
  int prefix;
} GfOpInfo;

extern const GfOpInfo gf_op_info[GF_N_OPS];

typedef enum
{
  GF_TOKEN_END,
  GF_TOKEN_LEAF,
  GF_TOKEN_OP,
  GF_TOKEN_OPEN,
  GF_TOKEN_CLOSE,
  GF_TOKEN_COMMA,
} GfTokenKind;

typedef struct
{
  GfTokenKind kind;
  const char *start, *end;
  GfOp op;
  GfSyntax *leaf; /* Owned until the parser takes it. */
} GfToken;

/* Moves @token on to the one that follows its end. */
gboolean gf_token_advance (GfToken *token, GError **error);

/* Whether a name can be written without backticks. */
gboolean gf_token_is_plain_name (const char *name);

void gf_token_write_quoted (const char *text, char quote, GString *out);
