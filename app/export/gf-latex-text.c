#include "export/gf-latex-text.h"

typedef struct
{
  const char *character;
  const char *command;
} Spelling;

/* Brackets are hidden from commands that would take them for an optional argument. */
static const Spelling in_text[] = {
  { "\\", "\\textbackslash{}" },
  { "~", "\\textasciitilde{}" },
  { "^", "\\textasciicircum{}" },
  { "<", "\\textless{}" },
  { ">", "\\textgreater{}" },
  { "|", "\\textbar{}" },
  { "\"", "\\textquotedbl{}" },
  { "'", "\\textquotesingle{}" },
  { "`", "\\textasciigrave{}" },
  { "[", "{[}" },
  { "]", "{]}" },
  { "*", "{*}" },
  { "\u00a0", "~" },
  { "\u202f", "\\," },
  { "\u2009", "\\," },
  { "\u2060", "\\nobreak{}" },
  { "\n", "\\leavevmode\\newline " },
};

static const Spelling in_maths[] = {
  { "−", "-" },       { "×", "\\times" },  { "·", "\\cdot" },    { "≤", "\\leq" },
  { "≥", "\\geq" },   { "≈", "\\approx" }, { "≠", "\\neq" },     { "∞", "\\infty" },
  { "√", "\\surd" },  { "∑", "\\Sigma" },  { "∏", "\\Pi" },      { "→", "\\rightarrow" },
  { "ℓ", "\\ell" },   { "′", "'" },        { "α", "\\alpha" },   { "β", "\\beta" },
  { "γ", "\\gamma" }, { "δ", "\\delta" },  { "ε", "\\epsilon" }, { "ζ", "\\zeta" },
  { "η", "\\eta" },   { "θ", "\\theta" },  { "κ", "\\kappa" },   { "λ", "\\lambda" },
  { "μ", "\\mu" },    { "ν", "\\nu" },     { "ξ", "\\xi" },      { "π", "\\pi" },
  { "ρ", "\\rho" },   { "σ", "\\sigma" },  { "τ", "\\tau" },     { "φ", "\\phi" },
  { "χ", "\\chi" },   { "ψ", "\\psi" },    { "ω", "\\omega" },   { "Γ", "\\Gamma" },
  { "Δ", "\\Delta" }, { "Θ", "\\Theta" },  { "Λ", "\\Lambda" },  { "Π", "\\Pi" },
  { "Σ", "\\Sigma" }, { "Φ", "\\Phi" },    { "Ω", "\\Omega" },   { "ȳ", "\\bar y" },
  { "ŷ", "\\hat y" }, { "⁻", "^-" },       { "₋", "_-" },        { "✓", "\\surd" },
};

static const char *
look_up (const Spelling *spellings, gsize n, const char *text)
{
  for (gsize i = 0; i < n; i++)
    if (g_str_has_prefix (text, spellings[i].character))
      return spellings[i].command;
  return NULL;
}

/* The letter or digit that @c is a raised or lowered form of, or 0. */
static char
find_script (gunichar c, gboolean *lowered)
{
  gunichar plain[G_UNICHAR_MAX_DECOMPOSITION_LENGTH];
  gboolean raised = c == 0xb2 || c == 0xb3 || c == 0xb9 || (c >= 0x2070 && c < 0x2080)
                    || (c >= 0x2b0 && c <= 0x2b8) || (c >= 0x1d2c && c < 0x1d62);

  *lowered = (c >= 0x2080 && c < 0x20a0) || (c >= 0x1d62 && c <= 0x1d65) || c == 0x2c7c;
  if ((raised || *lowered) && g_unichar_fully_decompose (c, TRUE, plain, G_N_ELEMENTS (plain)) == 1
      && plain[0] < 0x80)
    return (char) plain[0];
  return 0;
}

/* Returns where the next character begins. */
static const char *
append_character (GString *out, const char *p, GHashTable *unusual)
{
  const char *next = g_utf8_next_char (p);
  const char *text = look_up (in_text, G_N_ELEMENTS (in_text), p);
  const char *maths = *p & 0x80 ? look_up (in_maths, G_N_ELEMENTS (in_maths), p) : NULL;
  gunichar c = g_utf8_get_char (p), accent = g_utf8_get_char (next);
  gboolean lowered;
  char script = find_script (c, &lowered);

  if ((accent == 0x302 || accent == 0x304) && (maths != NULL || g_ascii_isalpha (*p)))
    {
      g_string_append_printf (out, "$\\%s{%.*s}$", accent == 0x302 ? "hat" : "bar",
                              maths != NULL ? (int) strlen (maths) : 1, maths != NULL ? maths : p);
      return g_utf8_next_char (next);
    }

  if (text != NULL)
    g_string_append (out, text);
  else if (maths != NULL)
    g_string_append_printf (out, "\\ensuremath{%s}", maths);
  else if (script != 0)
    g_string_append_printf (out, "\\text%sscript{%c}", lowered ? "sub" : "super", script);
  else if (strchr ("#$%&_{}", *p) != NULL)
    g_string_append_printf (out, "\\%c", *p);
  else if (g_unichar_iscntrl (c))
    g_string_append_c (out, ' ');
  else
    g_string_append_unichar (out, c);

  /* Doubled, these would join into a dash or a low quotation mark. */
  if ((*p == '-' || *p == ',') && *next == *p)
    g_string_append (out, "\\kern0pt");
  if (c >= 0x80 && text == NULL && maths == NULL && script == 0)
    g_hash_table_add (unusual, GUINT_TO_POINTER (c));
  return next;
}

void
gf_latex_append (GString *out, const char *text, GHashTable *unusual)
{
  guint unbroken = 0;

  while (*text != '\0')
    {
      /* A long name may break after its punctuation, and a very long one anywhere. */
      gboolean may_break = (unbroken > 10 && strchr ("_:/]", *text) != NULL) || unbroken > 24;

      unbroken = *text == ' ' ? 0 : unbroken + 1;
      text = append_character (out, text, unusual);
      if (may_break && unbroken > 0)
        g_string_append (out, "\\allowbreak{}");
    }
}

static int
compare_characters (gconstpointer a, gconstpointer b)
{
  return GPOINTER_TO_INT (a) - GPOINTER_TO_INT (b);
}

void
gf_latex_declare (GString *out, GHashTable *unusual)
{
  g_autoptr (GList) characters = g_list_sort (g_hash_table_get_keys (unusual), compare_characters);

  for (GList *link = characters; link != NULL; link = link->next)
    {
      gunichar c = GPOINTER_TO_UINT (link->data);

      g_string_append (out, "  \\standin{");
      g_string_append_unichar (out, c);
      g_string_append_printf (out, "}{%04X}\n", c);
    }
}
