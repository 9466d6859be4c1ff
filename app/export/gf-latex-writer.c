/* An article for pdfLaTeX, XeLaTeX or LuaLaTeX, with the packages of any basic installation. */
#include "export/gf-latex-text.h"
#include "export/gf-output.h"
#include "export/gf-slices.h"

#include <glib/gi18n.h>
#include <math.h>

/* In points. */
#define SPARE_ROOM 30
#define MOST_ROOM 500

static const char packages[] =
    "\\usepackage{array,booktabs,graphicx,iftex,longtable,xcolor}\n"
    "\\ifPDFTeX\n"
    "  \\usepackage[T1]{fontenc}\n"
    "  \\usepackage{lmodern}\n"
    "  % A character that pdfLaTeX lacks is printed as its code. LuaLaTeX can print it, given\n"
    "  % a font that has it.\n"
    "  \\newcommand{\\standin}[2]{\\ifcsname u8:\\detokenize{#1}\\endcsname\\else\n"
    "    \\DeclareUnicodeCharacter{#2}{{[U+#2]}}\\fi}\n";

static const char definitions[] =
    "\\else\n"
    "  \\usepackage{fontspec}\n"
    "\\fi\n"
    "\\setcounter{secnumdepth}{0}\n"
    "\\setlength{\\parindent}{0pt}\n"
    "\\setlength{\\parskip}{5pt plus 1pt}\n"
    "\\setlength{\\tabcolsep}{5pt}\n"
    "\\setlength{\\LTleft}{0pt}\n"
    "\\setlength{\\LTpre}{4pt}\n"
    "\\setlength{\\LTpost}{0pt}\n"
    "\\setlength{\\emergencystretch}{3em}\n"
    "\\raggedbottom\n"
    "\\newcolumntype{L}[1]{>{\\raggedright\\arraybackslash}p{#1pt}}\n"
    "\\newcolumntype{R}[1]{>{\\raggedleft\\arraybackslash}p{#1pt}}\n"
    "% Starts a new page unless this one has the given room left.\n"
    "\\newcommand{\\needroom}[1]{\\par\\penalty0\n"
    "  \\ifdim\\dimexpr\\pagegoal-\\pagetotal\\relax<#1\\newpage\\fi}\n"
    "\\newenvironment{column}{\\begin{minipage}[t]{0.484\\textwidth}%\n"
    "  \\setlength{\\parskip}{4pt}\\vspace{0pt}}{\\end{minipage}}\n"
    "\\newcommand{\\badge}[3]{{\\setlength{\\fboxsep}{0.2em}%\n"
    "  \\colorbox[HTML]{#1}{\\textcolor[HTML]{#2}{\\sffamily\\bfseries #3}}}}\n"
    "\\newcommand{\\aside}[1]{{\\footnotesize\\textcolor[HTML]{59636E}{#1}\\par}}\n"
    "\\newcommand{\\callout}[2]{\\par{\\setlength{\\fboxsep}{6pt}%\n"
    "  \\colorbox[HTML]{#1}{\\parbox{\\dimexpr\\linewidth-12pt}{#2}}}\\par}\n";

typedef struct
{
  GfOutput *output;
  GString *out;
  GHashTable *unusual;
} Writing;

static void
write_named (Writing *w, const char *before, const char *text, guint model, const char *after)
{
  g_string_append (w->out, before);
  if (model != 0)
    g_string_append_printf (w->out, "\\protect\\badge{%06X}{%06X}{%c}%s",
                            gf_model_get_colour (model), gf_model_get_letter_colour (model),
                            gf_model_letter (model), *text != '\0' ? "~" : "");
  gf_latex_append (w->out, text, w->unusual);
  g_string_append (w->out, after);
}

static int
get_gap (const GfSlice *slice)
{
  return slice->small ? 8 : GF_CELL_GAP;
}

static void
write_entry (Writing *w, const GfSlice *slice, const GfLine *line, const GfEntry *entry)
{
  gboolean strong = gf_entry_is_strong (entry, line) && *entry->text != '\0';
  gboolean whole = gf_cell_is_numeric (&entry->cell);

  g_string_append (w->out, whole ? "\\mbox{" : "");
  if (entry->cell.tone != GF_TONE_PLAIN)
    g_string_append_printf (w->out, "\\textcolor[HTML]{%06X}{", gf_tone_get_ink (entry->cell.tone));
  write_named (w, strong ? "\\textbf{" : "", entry->text, entry->cell.model, strong ? "}" : "");
  g_string_append (w->out, entry->cell.tone != GF_TONE_PLAIN ? "}" : "");
  if (*entry->mark != '\0')
    g_string_append_printf (w->out, "\\rlap{\\textsuperscript{%s}}", entry->mark);
  if (entry->indent > 0)
    g_string_append_printf (
        w->out, "\\hspace*{%ldpt}",
        lround (entry->indent * GF_DIGIT_WIDTH * (slice->small ? GF_SMALL_TYPE : 1)));
  g_string_append (w->out, whole ? "}" : "");
  if (entry->caption != NULL)
    write_named (w, "\\par{\\scriptsize ", entry->caption, 0, "\\par}");
}

static void
write_line (Writing *w, const GfSlice *slice, const GfLine *line)
{
  if (line->kind == GF_LINE_GROUP)
    {
      g_string_append_printf (w->out, "\\addlinespace\n\\multicolumn{%u}{L{%d}}{", slice->n_columns,
                              (int) slice->width - get_gap (slice));
      write_entry (w, slice, line, &line->entries[0]);
      g_string_append (w->out, "} \\\\*\n");
      return;
    }

  g_string_append (w->out, line->kind == GF_LINE_TOTAL ? "\\midrule\n" : "");
  for (guint i = 0; i < slice->n_columns; i++)
    {
      g_string_append (w->out, i > 0 ? " & " : "");
      write_entry (w, slice, line, &line->entries[slice->columns[i]]);
    }
  g_string_append (w->out, " \\\\\n");
}

/* A longtable crosses pages, but cannot stand in a column. */
static void
write_slice (Writing *w, const GfTabular *table, const GfSlice *slice, gboolean crosses_pages)
{
  guint first = gf_tabular_has_header (table);

  g_string_append (w->out,
                   slice->small ? "{\\scriptsize\\setlength{\\tabcolsep}{4pt}\n" : "{\\small\n");
  g_string_append (w->out, crosses_pages ? "\\begin{longtable}{" : "\\begin{tabular}[t]{");
  for (guint i = 0; i < slice->n_columns; i++)
    g_string_append_printf (w->out, "%c{%d}", table->numeric[slice->columns[i]] ? 'R' : 'L',
                            (int) slice->widths[i] - get_gap (slice));
  g_string_append (w->out, "}\n\\toprule\n");
  if (first > 0)
    {
      write_line (w, slice, &table->lines[0]);
      g_string_append (w->out, "\\midrule\n");
    }
  g_string_append (w->out, crosses_pages ? "\\endhead\n\\bottomrule\n\\endfoot\n" : "");
  for (guint l = first; l < table->n_lines; l++)
    write_line (w, slice, &table->lines[l]);
  g_string_append (w->out,
                   crosses_pages ? "\\end{longtable}}\n" : "\\bottomrule\n\\end{tabular}\\par}\n");
}

static void
write_table (Writing *w, const GfDocumentPart *part)
{
  GfTextMeasurer ruler = gf_part_get_ruler (part);
  g_autoptr (GArray) slices = gf_slices_new_shrinking (part->table, &ruler);

  for (guint s = 0; s < slices->len; s++)
    write_slice (w, part->table, &g_array_index (slices, GfSlice, s),
                 !part->in_column && part->table->n_lines > GF_SHORT_TABLE);
}

static void
write_figure (Writing *w, const GfFigure *figure)
{
  g_autofree char *path = gf_output_add_file (w->output, figure, &gf_plot_format_pdf);

  g_string_append_printf (w->out,
                          "{\\centering\\begin{minipage}{%dbp}\n"
                          "\\includegraphics[width=\\linewidth]{%s}\n",
                          (int) figure->width, path);
  if (figure->title != NULL)
    write_named (w, "{\\small\\bfseries ", figure->title, 0, "\\par}\n");
  if (figure->caption != NULL)
    write_named (w, "\\aside{", figure->caption, 0, "}\n");
  g_string_append (w->out, "\\end{minipage}\\par}\n");
}

static void
write_part (Writing *w, const GfDocumentPart *part)
{
  static const char *const headings[] = { "{\\LARGE\\bfseries\\raggedright ", "\\section{",
                                          "\\subsection{", "\\subsubsection{" };

  switch (part->kind)
    {
    case GF_DOCUMENT_PART_HEADING:
      write_named (w, headings[MIN (part->level, 3)], part->text, part->model,
                   part->level == 0 ? "\\par}\n" : "}\n");
      break;
    case GF_DOCUMENT_PART_LABEL:
      write_named (w, "\\medskip\\textbf{", part->text, part->model, "}\\nopagebreak\n");
      break;
    case GF_DOCUMENT_PART_CAPTION:
      write_named (w, "\\textcolor[HTML]{59636E}{", part->text, 0, "}\\nopagebreak\n");
      break;
    case GF_DOCUMENT_PART_TEXT:
      write_named (w, "", part->text, 0, "\n");
      break;
    case GF_DOCUMENT_PART_NOTE:
      write_named (w, "\\aside{", part->text, 0, "}\n");
      break;
    case GF_DOCUMENT_PART_CALLOUT:
      g_string_append_printf (w->out, "\\callout{%06X}{", gf_tone_get_wash (part->tone));
      write_named (w, "\\textbf{", part->lead, 0, "} ");
      write_named (w, "", part->text, 0, "}\n");
      break;
    case GF_DOCUMENT_PART_CODE:
      write_named (w, "{\\small\\ttfamily\\raggedright\\leftskip=1em ", part->text, 0, "\\par}\n");
      break;
    case GF_DOCUMENT_PART_TABLE:
      write_table (w, part);
      break;
    case GF_DOCUMENT_PART_FIGURE:
      write_figure (w, &part->figure);
      break;
    case GF_DOCUMENT_PART_LEFT:
      g_string_append (w->out, "\\medskip\\begin{column}");
      break;
    case GF_DOCUMENT_PART_RIGHT:
      g_string_append (w->out, "\\end{column}\\hfill\\begin{column}");
      break;
    case GF_DOCUMENT_PART_END:
      g_string_append (w->out, "\\end{column}\\medskip\n");
      break;
    }
}

static gboolean
write_latex (const GfNode *document, GfOutput *output, GError **error)
{
  g_autoptr (GArray) parts = gf_parts_new (document, output->digits, GF_MEDIUM_COLUMNS);
  g_autoptr (GString) body = g_string_new (NULL);
  g_autoptr (GHashTable) unusual = g_hash_table_new (NULL, NULL);
  Writing writing = { output, body, unusual };

  if (!gf_parts_render (parts, &gf_plot_format_pdf, output->progress, error))
    return FALSE;
  for (guint i = 0; i < parts->len; i++)
    {
      const GfDocumentPart *part = &g_array_index (parts, GfDocumentPart, i);

      /* A longtable lets a page break before it, whatever comes first. */
      if (!part->in_column && part->leads_on && !part[-1].leads_on)
        g_string_append_printf (body, "\\needroom{%dpt}\n",
                                (int) MIN (gf_part_estimate_room (part) + SPARE_ROOM, MOST_ROOM));
      write_part (&writing, part);
      g_string_append_c (body, '\n');
    }

  g_string_append_printf (output->bytes,
                          "\\documentclass[%spaper]{article}\n"
                          "\\usepackage[textwidth=%dbp,top=2cm,bottom=2.4cm]{geometry}\n%s",
                          output->paper.id, (int) GF_TEXT_WIDTH, packages);
  gf_latex_declare (output->bytes, unusual);
  g_string_append_printf (output->bytes, "%s\n\\begin{document}\n\n%s\\end{document}\n",
                          definitions, body->str);
  return TRUE;
}

const GfWriter gf_writer_latex = { "tex", N_ ("LaTeX"), "text/x-tex", write_latex };
