/* Plain text for a terminal. */
#include "export/gf-output.h"
#include "export/gf-slices.h"

#include <glib/gi18n.h>

#define PROSE_WIDTH 100
#define TABLE_WIDTH 120
#define GAP 2

/* A name with an escape sequence in it must not steer the terminal. */
static char *
make_printable (const char *text)
{
  GString *out = g_string_new (NULL);

  for (; *text != '\0'; text = g_utf8_next_char (text))
    {
      gunichar c = g_utf8_get_char (text);

      g_string_append_unichar (out, c != '\n' && g_unichar_iscntrl (c) ? ' ' : c);
    }
  return g_string_free (out, FALSE);
}

/* Breaks at spaces only, so that a long name stays whole. */
static char **
wrap (const char *text, guint width)
{
  g_autofree char *copy = make_printable (text);
  char *last_space = NULL;
  guint places = 0;

  for (char *p = copy; *p != '\0'; p = g_utf8_next_char (p))
    {
      places = *p == '\n' ? 0 : places + (g_unichar_iswide (g_utf8_get_char (p)) ? 2 : 1);
      if (*p == ' ' || *p == '\n')
        last_space = *p == ' ' ? p : NULL;
      if (places > width && last_space != NULL)
        {
          *last_space = '\n';
          p = g_steal_pointer (&last_space);
          places = 0;
        }
    }
  return g_strsplit (copy, "\n", -1);
}

static void
repeat (GString *out, const char *text, int count)
{
  for (int i = 0; i < count; i++)
    g_string_append (out, text);
}

static void
end_line (GString *out)
{
  while (out->len > 0 && out->str[out->len - 1] == ' ')
    g_string_truncate (out, out->len - 1);
  g_string_append_c (out, '\n');
}

static void
write_prose (GString *out, const char *text, guint width)
{
  g_auto (GStrv) lines = wrap (text, width);

  for (char **line = lines; *line != NULL; line++)
    {
      g_string_append (out, *line);
      end_line (out);
    }
}

/* Folds the badge, the marks and the caption of each entry into its text. */
static void
spell_out (GfTabular *table)
{
  for (guint l = 0; l < table->n_lines; l++)
    for (guint c = 0; c < table->n_columns; c++)
      {
        GfEntry *entry = &table->lines[l].entries[c];
        g_autofree char *named = gf_text_with_model (entry->text, entry->cell.model);
        GString *text = g_string_new (entry->cell.best ? "*" : "");

        g_string_append (text, named);
        if (entry->caption != NULL)
          g_string_append_printf (text, " (%s)", entry->caption);
        if (*entry->mark != '\0')
          g_string_append_printf (text, " (%s)", entry->mark);
        entry->padding -= MIN (entry->padding, *entry->mark != '\0' ? strlen (entry->mark) + 3 : 0);

        g_free (entry->text);
        *entry = (GfEntry){ .cell = { .kind = entry->cell.kind, .best = entry->cell.best },
                            .text = g_string_free (text, FALSE),
                            .padding = entry->padding,
                            .indent = entry->padding };
      }
}

static void
write_line (GString *out, const GfTabular *table, const GfSlice *slice, const GfLine *line)
{
  g_autoptr (GPtrArray) cells = g_ptr_array_new_with_free_func ((GDestroyNotify) g_strfreev);
  guint height = 1;

  for (guint i = 0; i < slice->n_columns; i++)
    {
      g_ptr_array_add (cells,
                       wrap (line->entries[slice->columns[i]].text, (int) slice->widths[i] - GAP));
      height = MAX (height, g_strv_length (cells->pdata[i]));
    }

  for (guint k = 0; k < height; k++)
    {
      for (guint i = 0; i < slice->n_columns; i++)
        {
          char **pieces = cells->pdata[i];
          const char *text = k < g_strv_length (pieces) ? pieces[k] : "";
          int spare = (int) slice->widths[i] - GAP - (int) gf_text_count_places (text);
          int after = (int) line->entries[slice->columns[i]].padding;
          int before = table->numeric[slice->columns[i]] ? MAX (spare - after, 0) : 0;

          repeat (out, " ", before);
          g_string_append (out, text);
          repeat (out, " ", MAX (spare - before, 0) + GAP);
        }
      end_line (out);
    }
}

static double
measure (const char *text, gboolean strong, gpointer data)
{
  return gf_text_count_places (text);
}

static gboolean
marks_a_best (const GfTabular *table)
{
  for (guint l = 0; l < table->n_lines; l++)
    for (guint c = 0; c < table->n_columns; c++)
      if (table->lines[l].entries[c].cell.best)
        return TRUE;
  return FALSE;
}

static void
write_table (GString *out, GfTabular *table)
{
  g_autoptr (GArray) slices = NULL;

  spell_out (table);
  slices = gf_slices_new (table, &(GfTextMeasurer){ TABLE_WIDTH, 1, GAP, .measure = measure });
  for (guint s = 0; s < slices->len; s++)
    {
      const GfSlice *slice = &g_array_index (slices, GfSlice, s);

      repeat (out, "\n", s > 0);
      for (guint l = 0; l < table->n_lines; l++)
        {
          const GfLine *line = &table->lines[l];

          if (line->kind == GF_LINE_GROUP)
            {
              repeat (out, "\n", l > 1);
              write_prose (out, line->entries[0].text, TABLE_WIDTH);
            }
          else
            write_line (out, table, slice, line);
          if (line->kind == GF_LINE_HEADER)
            {
              repeat (out, "─", (int) slice->width - GAP);
              end_line (out);
            }
        }
    }
  if (marks_a_best (table))
    write_prose (out, _ ("* marks the best."), PROSE_WIDTH);
}

static void
write_part (GString *out, const GfDocumentPart *part)
{
  g_autofree char *text = gf_text_with_model (part->text, part->model);
  g_autofree char *led = part->lead != NULL ? g_strjoin (" ", part->lead, text, NULL) : NULL;

  if (part->kind == GF_DOCUMENT_PART_TABLE)
    write_table (out, part->table);
  else
    write_prose (out, led != NULL ? led : text,
                 part->kind == GF_DOCUMENT_PART_CODE ? G_MAXUINT : PROSE_WIDTH);

  if (part->kind == GF_DOCUMENT_PART_HEADING)
    {
      repeat (out, part->level <= 1 ? "=" : "-", MIN (gf_text_count_places (text), PROSE_WIDTH));
      end_line (out);
    }
}

static gboolean
write_text (const GfNode *document, GfOutput *output, GError **error)
{
  g_autoptr (GArray) parts = gf_parts_new (document, output->digits, GF_MEDIUM_TEXT);

  for (guint i = 0; i < parts->len; i++)
    {
      const GfDocumentPart *part = &g_array_index (parts, GfDocumentPart, i);

      if (i > 0 && part->kind != GF_DOCUMENT_PART_CAPTION && part->kind != GF_DOCUMENT_PART_NOTE
          && part[-1].kind != GF_DOCUMENT_PART_LABEL)
        g_string_append_c (output->bytes, '\n');
      write_part (output->bytes, part);
    }
  return TRUE;
}

const GfWriter gf_writer_text = { "txt", N_ ("Plain text"), "text/plain", write_text };
