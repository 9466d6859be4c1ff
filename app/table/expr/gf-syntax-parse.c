/* Precedence climbing over the tokens. */
#include "base/gf-limits.h"
#include "table/expr/gf-syntax-private.h"

#include <glib/gi18n.h>

typedef struct
{
  GfToken token;
  const char *previous, *previous_end; /* The text of the token before, or NULL. */
  guint depth;
  gboolean in_clause;
  GError **error;
} Parser;

static GfSyntax *parse_operators (Parser *parser, int weakest);

static gboolean
advance (Parser *parser)
{
  parser->previous = parser->token.start;
  parser->previous_end = parser->token.end;
  return gf_token_advance (&parser->token, parser->error);
}

static GfSyntax *
refuse_token (Parser *parser, gboolean wanted_value)
{
  const GfToken *token = &parser->token;
  g_autofree char *found = g_strndup (token->start, token->end - token->start);
  g_autofree char *before = g_strndup (parser->previous, parser->previous_end - parser->previous);
  g_autofree char *message = NULL;

  if (before == NULL && token->kind == GF_TOKEN_END)
    message = g_strdup (_ ("Nothing has been typed."));
  else if (before == NULL)
    message = g_strdup_printf (_ ("Something is missing before “%s”."), found);
  else if (wanted_value)
    message = g_strdup_printf (_ ("Something is missing after “%s”."), before);
  else if (token->kind == GF_TOKEN_END)
    message = g_strdup (_ ("A bracket is opened and never closed."));
  else if (token->kind == GF_TOKEN_CLOSE)
    message = g_strdup_printf (_ ("The bracket after “%s” closes nothing."), before);
  else if (token->kind == GF_TOKEN_COMMA)
    message = g_strdup_printf (_ ("A comma cannot follow “%s”. Write decimals with a point, and "
                                  "join predictors with +."),
                               before);
  else
    message = g_strdup_printf (_ ("Something such as + or & is missing between “%s” and “%s”. A "
                                  "name with spaces or signs in it goes in backticks, as in "
                                  "`body weight`."),
                               before, found);
  g_set_error_literal (parser->error, GF_ERROR, GF_ERROR_SYNTAX, message);
  return NULL;
}

/* Steps over the present token, and parses what it opens as a child of @parent. */
static gboolean
parse_nested (Parser *parser, GfSyntax *parent, int weakest)
{
  GfSyntax *child;

  if (parser->depth == GF_MAX_NESTING)
    {
      g_set_error (parser->error, GF_ERROR, GF_ERROR_LIMIT,
                   _ ("This is nested more deeply than the limit of %d levels."), GF_MAX_NESTING);
      return FALSE;
    }
  if (!advance (parser))
    return FALSE;

  parser->depth++;
  child = parse_operators (parser, weakest);
  parser->depth--;
  if (child != NULL)
    gf_syntax_add (parent, child);
  return child != NULL;
}

/* If the next argument starts with `name =`, moves on to the = and returns the name. In a clause,
 * the name may be quoted. */
static char *
take_keyword (Parser *parser)
{
  GfToken ahead = { .end = parser->token.end };
  char *keyword = NULL;

  if (gf_token_advance (&ahead, NULL) && ahead.leaf != NULL
      && (parser->in_clause || (ahead.leaf->kind == GF_SYNTAX_NAME && *ahead.start != '`')))
    keyword = ahead.leaf->kind == GF_SYNTAX_NUMBER
                  ? g_strndup (ahead.start, ahead.end - ahead.start)
                  : g_steal_pointer (&ahead.leaf->text);
  if (keyword != NULL && gf_token_advance (&ahead, NULL) && *ahead.start == '='
      && ahead.end == ahead.start + 1)
    parser->token = ahead;
  else
    g_clear_pointer (&keyword, g_free);
  g_clear_pointer (&ahead.leaf, gf_syntax_free);
  return keyword;
}

static gboolean
parse_arguments (Parser *parser, GfSyntax *node)
{
  gboolean is_call = node->kind == GF_SYNTAX_CALL;

  do
    {
      g_autofree char *keyword = is_call ? take_keyword (parser) : NULL;

      if (!parse_nested (parser, node, gf_op_info[GF_OP_OR].binary))
        return FALSE;
      node->children[node->n_children - 1]->keyword = g_steal_pointer (&keyword);
    }
  while (is_call && parser->token.kind == GF_TOKEN_COMMA);
  return TRUE;
}

static GfTokenKind
peek (const Parser *parser)
{
  GfToken ahead = { .end = parser->token.end };
  gboolean found = gf_token_advance (&ahead, NULL);

  g_clear_pointer (&ahead.leaf, gf_syntax_free);
  return found ? ahead.kind : GF_TOKEN_END;
}

/* From an opening bracket to past the closing one. */
static GfSyntax *
parse_brackets (Parser *parser, GfSyntax *taken)
{
  g_autoptr (GfSyntax) node = taken;

  if (parser->in_clause && node->kind == GF_SYNTAX_CALL && peek (parser) == GF_TOKEN_CLOSE)
    node->kind = GF_SYNTAX_NAME;
  if (!(node->kind == GF_SYNTAX_NAME ? advance (parser) : parse_arguments (parser, node)))
    return NULL;
  if (parser->token.kind != GF_TOKEN_CLOSE)
    return refuse_token (parser, FALSE);
  return advance (parser) ? g_steal_pointer (&node) : NULL;
}

static GfSyntax *
parse_operand (Parser *parser)
{
  GfToken *token = &parser->token;
  g_autoptr (GfSyntax) node = NULL;

  if (token->kind == GF_TOKEN_OPEN)
    return parse_brackets (parser, gf_syntax_new (GF_SYNTAX_BRACKETS, NULL));
  if (token->op == GF_OP_TILDE && parser->previous == NULL)
    return gf_syntax_new (GF_SYNTAX_BLANK, "?");
  if (gf_op_info[token->op].prefix > 0)
    {
      node = gf_syntax_new (GF_SYNTAX_PREFIX, NULL);
      node->op = token->op;
      return parse_nested (parser, node, gf_op_info[node->op].prefix) ? g_steal_pointer (&node)
                                                                      : NULL;
    }
  if (token->kind != GF_TOKEN_LEAF)
    return refuse_token (parser, TRUE);

  node = g_steal_pointer (&token->leaf);
  if (node->kind == GF_SYNTAX_NAME && parser->previous != NULL && *parser->previous == ';'
      && peek (parser) == GF_TOKEN_LEAF)
    {
      gboolean done;

      node->kind = GF_SYNTAX_CALL;
      parser->in_clause = TRUE;
      done = parse_arguments (parser, node);
      parser->in_clause = FALSE;
      return done ? g_steal_pointer (&node) : NULL;
    }
  if (!advance (parser))
    return NULL;
  if (node->kind != GF_SYNTAX_NAME || token->kind != GF_TOKEN_OPEN || *parser->previous == '`')
    return g_steal_pointer (&node);
  node->kind = GF_SYNTAX_CALL;
  return parse_brackets (parser, g_steal_pointer (&node));
}

/* Adds the present operator and its right-hand side to @chain. */
static gboolean
extend_chain (Parser *parser, GfSyntax *chain)
{
  GfOp op = parser->token.op;
  gboolean doubled = op == GF_OP_OR && parser->token.end - parser->token.start == 2;
  GfSyntax *child;

  /* Powers alone group from the right, and so nest. */
  if (op == GF_OP_POWER)
    {
      if (!parse_nested (parser, chain, gf_op_info[op].binary))
        return FALSE;
    }
  else if (advance (parser) && (child = parse_operators (parser, gf_op_info[op].binary + 1)))
    gf_syntax_add (chain, child);
  else
    return FALSE;

  chain->children[chain->n_children - 1]->join = op;
  chain->children[chain->n_children - 1]->doubled = doubled;
  return TRUE;
}

static GfSyntax *
parse_operators (Parser *parser, int weakest)
{
  g_autoptr (GfSyntax) left = parse_operand (parser);

  while (left != NULL && gf_op_info[parser->token.op].binary >= weakest)
    {
      if (!gf_syntax_is_chain (left, parser->token.op))
        {
          GfSyntax *chain = gf_syntax_new (GF_SYNTAX_CHAIN, NULL);

          chain->op = parser->token.op;
          gf_syntax_add (chain, left);
          left = chain;
        }
      if (!extend_chain (parser, left))
        return NULL;
    }
  return g_steal_pointer (&left);
}

GfSyntax *
gf_syntax_parse (const char *text, GError **error)
{
  Parser parser = { .token.end = text, .error = error };
  g_autoptr (GfSyntax) tree = NULL;

  if (!g_utf8_validate (text, -1, NULL))
    {
      g_set_error_literal (error, GF_ERROR, GF_ERROR_SYNTAX, _ ("The text is not valid UTF-8."));
      return NULL;
    }
  if (gf_token_advance (&parser.token, error))
    tree = parse_operators (&parser, 1);
  if (tree != NULL && parser.token.kind != GF_TOKEN_END)
    {
      refuse_token (&parser, FALSE);
      g_clear_pointer (&tree, gf_syntax_free);
    }
  g_clear_pointer (&parser.token.leaf, gf_syntax_free);
  return g_steal_pointer (&tree);
}
