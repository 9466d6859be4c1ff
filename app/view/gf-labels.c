#include "view/gf-labels.h"

#include "doc/gf-node-private.h"

#include <glib/gi18n.h>

typedef struct
{
  GHashTable *labels; /* By name. */
  GStrv marks;        /* What opens and what closes a quotation. */
} Labelling;

/* NULL if nothing in @text changes. */
static char *
dup_labelled (const Labelling *self, const char *text)
{
  g_autoptr (GString) out = g_string_new (NULL);
  const char *done = text, *start, *end;

  for (; text != NULL && (start = strstr (text, self->marks[0])) != NULL
         && (end = strstr (start += strlen (self->marks[0]), self->marks[1])) != NULL;
       text = end + strlen (self->marks[1]))
    {
      g_autofree char *name = g_strndup (start, end - start);
      const char *label = g_hash_table_lookup (self->labels, name);

      if (label == NULL)
        continue;
      g_string_append (g_string_append_len (out, done, start - done), label);
      done = end;
    }
  return out->len > 0 ? g_strconcat (out->str, done, NULL) : NULL;
}

static void
relabel_text (const Labelling *self, char **text)
{
  char *labelled = dup_labelled (self, *text);

  if (labelled == NULL)
    return;
  g_free (*text);
  *text = labelled;
}

static void
relabel (const Labelling *self, GfNode *node)
{
  if (node->kind > GF_NODE_FINDINGS || node->kind == GF_NODE_CODE)
    return;
  relabel_text (self, &node->text);
  relabel_text (self, &node->caption);
  relabel_text (self, &node->sentence);
  for (guint i = 0; node->findings != NULL && i < node->findings->len; i++)
    {
      g_autoptr (GfFinding) shared = node->findings->pdata[i];
      g_autofree char *text = dup_labelled (self, shared->text);

      node->findings->pdata[i] =
          text != NULL ? gf_finding_new_reworded (shared, text) : gf_finding_ref (shared);
    }
  for (guint i = 0; i < node->children->len; i++)
    relabel (self, gf_node_get_child (node, i));
}

void
gf_labels_apply (GfNode *block, const GfTable *table)
{
  g_autoptr (GHashTable) labels = g_hash_table_new (g_str_hash, g_str_equal);
  g_auto (GStrv) marks = g_strsplit (_ ("“%s”"), "%s", 2);
  guint n = table != NULL ? gf_table_get_n_columns (table) : 0;

  for (guint i = 0; i < n; i++)
    {
      const GfColumn *column = gf_table_get_column (table, i);

      if (gf_column_get_label (column) != NULL)
        g_hash_table_insert (labels, (char *) gf_column_get_name (column),
                             (char *) gf_column_get_label (column));
    }

  /* One column's label may be another's name, and be in the text already. */
  for (guint i = 0; i < n; i++)
    if (gf_column_get_label (gf_table_get_column (table, i)) != NULL)
      g_hash_table_remove (labels, gf_column_get_label (gf_table_get_column (table, i)));
  if (g_hash_table_size (labels) > 0 && *marks[0] != '\0' && *marks[1] != '\0')
    relabel (&(Labelling){ labels, marks }, block);
}
