/* Merges the keyed nodes into one tree, and prints that. json-glib cannot print it: it writes 1e-8
 * as 1e-08.0, which is not JSON. */
#include "export/gf-output.h"

#include "base/gf-format.h"

#include <glib/gi18n.h>
#include <math.h>

typedef enum
{
  BRANCH_NULL,
  BRANCH_OBJECT,
  BRANCH_ARRAY,
  BRANCH_CELL,
  BRANCH_FINDINGS,
} BranchKind;

typedef struct
{
  BranchKind kind;
  char *name;
  GPtrArray *members; /* Branches, or findings; or NULL. */
  GfCell cell;
  gboolean fixes_are_models;
} Branch;

static void
free_branch (gpointer data)
{
  Branch *self = data;

  g_free (self->name);
  g_clear_pointer (&self->members, g_ptr_array_unref);
  g_free (self);
}

static Branch *
become (Branch *self, BranchKind kind)
{
  if (self->kind == kind)
    return self;

  self->kind = kind;
  g_clear_pointer (&self->members, g_ptr_array_unref);
  if (kind == BRANCH_FINDINGS)
    self->members = gf_findings_new ();
  else if (kind != BRANCH_CELL)
    self->members = g_ptr_array_new_with_free_func (free_branch);
  return self;
}

static Branch *
enter_array (Branch *self, guint index)
{
  become (self, BRANCH_ARRAY);
  while (self->members->len <= index)
    g_ptr_array_add (self->members, g_new0 (Branch, 1));
  return self->members->pdata[index];
}

static Branch *
enter_object (Branch *self, const char *name)
{
  Branch *member;

  become (self, BRANCH_OBJECT);
  for (guint i = 0; i < self->members->len; i++)
    if (g_str_equal (((Branch *) self->members->pdata[i])->name, name))
      return self->members->pdata[i];

  member = g_new0 (Branch, 1);
  member->name = g_strdup (name);
  g_ptr_array_add (self->members, member);
  return member;
}

/* Follows @path from @here, making what is missing. */
static Branch *
enter (Branch *root, Branch *here, const char *path)
{
  g_auto (GStrv) steps = g_strsplit (path, "/", -1);

  if (*path == '=')
    return enter_object (here, path + 1);
  if (*path == '/')
    here = root;
  for (char **step = steps; *step != NULL; step++)
    {
      guint64 index;

      if (g_ascii_string_to_unsigned (*step, 10, 0, G_MAXINT, &index, NULL))
        here = enter_array (here, index);
      else if (**step != '\0')
        here = enter_object (here, *step);
    }
  return here;
}

static void
put_cell (Branch *root, Branch *here, const char *path, const GfCell *cell)
{
  const char *star = *path != '=' ? strchr (path, '*') : NULL;

  if (cell->kind == GF_CELL_NONE)
    return;
  if (star == NULL)
    {
      become (enter (root, here, path), BRANCH_CELL)->cell = *cell;
      return;
    }

  for (guint side = 0; side < 2; side++)
    {
      g_autofree char *end = g_strdup_printf ("%.*s%s%s", (int) (star - path), path,
                                              side == 0 ? "lower" : "upper", star + 1);
      double value = side == 0 ? cell->value : cell->upper;

      become (enter (root, here, end), BRANCH_CELL)->cell =
          gf_cell_number (cell->kind == GF_CELL_INTERVAL ? value : (double) NAN);
    }
}

/* @place is NULL if the row has no place of its own. */
static void
merge_row (Branch *root, Branch *place, const GfNode *row, const GPtrArray *columns)
{
  for (guint c = 0; c < columns->len; c++)
    {
      const char *key = ((const GfNode *) columns->pdata[c])->key;

      if (key != NULL && *key == '/' && row->key != NULL)
        {
          g_autofree char *path = g_strconcat (key, "/", row->key, NULL);

          put_cell (root, root, path, gf_node_get_cell (row, c));
        }
      else if (key != NULL && *key != '/' && place != NULL)
        put_cell (root, place, key, gf_node_get_cell (row, c));
    }
}

static void merge (Branch *root, Branch *here, const GfNode *node);

static void
merge_table (Branch *root, Branch *here, const GfNode *table)
{
  g_autoptr (GPtrArray) columns = g_ptr_array_new ();
  gboolean by_row = FALSE;
  guint n_rows = 0;

  if (table->key != NULL && here->kind == BRANCH_NULL)
    become (here, BRANCH_ARRAY);

  for (guint i = 0; i < table->children->len; i++)
    {
      GfNode *child = gf_node_get_child (table, i);
      Branch *place = NULL;

      if (child->kind == GF_NODE_COLUMN)
        {
          g_ptr_array_add (columns, child);
          by_row |= child->key != NULL && *child->key != '/';
        }
      else if (child->kind != GF_NODE_ROW)
        merge (root, here, child);
      else
        {
          if (by_row && child->key != NULL)
            place = become (enter (root, here, child->key), BRANCH_OBJECT);
          else if (by_row && table->key != NULL && here->kind == BRANCH_ARRAY)
            place = become (enter_array (here, n_rows++), BRANCH_OBJECT);
          merge_row (root, place, child, columns);
          for (guint k = 0; place != NULL && k < child->children->len; k++)
            merge (root, place, gf_node_get_child (child, k));
        }
    }
}

static void
merge (Branch *root, Branch *here, const GfNode *node)
{
  if (node->kind == GF_NODE_FIELD)
    {
      if (node->key != NULL)
        put_cell (root, here, node->key, gf_node_get_cell (node, 0));
      return;
    }

  if (node->key != NULL)
    here = enter (root, here, node->key);

  if (node->kind == GF_NODE_TABLE)
    merge_table (root, here, node);
  else if (node->kind == GF_NODE_FINDINGS && node->key != NULL)
    {
      gf_findings_extend (become (here, BRANCH_FINDINGS)->members, node->findings);
      here->fixes_are_models |= g_strcmp0 (node->action, GF_ACTION_ADD_MODEL) == 0;
    }
  else
    for (guint i = 0; i < node->children->len; i++)
      merge (root, here, gf_node_get_child (node, i));

  if (node->key != NULL && here->kind == BRANCH_NULL)
    become (here, BRANCH_OBJECT);
}

static void
print_text (GString *out, const char *text)
{
  g_string_append_c (out, '"');
  for (const guchar *p = (const guchar *) text; *p != '\0'; p++)
    if (*p == '"' || *p == '\\')
      g_string_append_printf (out, "\\%c", *p);
    else if (*p < ' ')
      g_string_append_printf (out, "\\u%04x", *p);
    else
      g_string_append_c (out, (char) *p);
  g_string_append_c (out, '"');
}

static void
print_number (GString *out, double value)
{
  g_string_append (out, isfinite (value) ? gf_format_exact (value + 0.0).text : "null");
}

static void
print_cell (GString *out, const GfCell *cell)
{
  if (cell->kind == GF_CELL_TEXT)
    print_text (out, cell->id != NULL ? cell->id : cell->text);
  else if (cell->kind == GF_CELL_BOOLEAN)
    g_string_append (out, cell->value != 0 ? "true" : "false");
  else if (cell->kind == GF_CELL_INTERVAL)
    print_cell (out, &(GfCell){ GF_CELL_NUMBERS, .n_items = 2,
                                .numbers = (const double[]){ cell->value, cell->upper } });
  else if (cell->kind == GF_CELL_TEXTS || cell->kind == GF_CELL_NUMBERS)
    {
      g_string_append_c (out, '[');
      for (gsize i = 0; i < cell->n_items; i++)
        {
          g_string_append (out, i > 0 ? ", " : "");
          if (cell->kind == GF_CELL_TEXTS)
            print_text (out, cell->texts[i]);
          else
            print_number (out, cell->numbers[i]);
        }
      g_string_append_c (out, ']');
    }
  else
    print_number (out, cell->value);
}

static void
print_finding (GString *out, const GfFinding *finding, gboolean fix_is_model)
{
  g_string_append_printf (out, "{\"code\": \"%s\", \"severity\": \"%s\", \"text\": ", finding->code,
                          gf_severity_get_id (finding->severity));
  print_text (out, finding->text);
  g_string_append (out, ", \"columns\": ");
  print_cell (out, &(GfCell){ GF_CELL_TEXTS, .texts = (const char *const *) finding->columns->pdata,
                              .n_items = finding->columns->len });
  g_string_append (out, ", \"rows\": [");
  for (guint i = 0; i < finding->rows->len; i++)
    g_string_append_printf (out, "%s%u", i > 0 ? ", " : "",
                            g_array_index (finding->rows, guint32, i) + 1);
  g_string_append_c (out, ']');
  if (finding->fix != NULL)
    {
      g_string_append (out, fix_is_model ? ", \"fix\": " : ", \"step\": ");
      print_text (out, finding->fix);
    }
  g_string_append_c (out, '}');
}

static void
print_branch (GString *out, Branch *self, int depth)
{
  const char *brackets = self->kind == BRANCH_OBJECT ? "{}" : "[]";

  if (self->kind == BRANCH_NULL || self->kind == BRANCH_CELL)
    {
      print_cell (out, self->kind == BRANCH_CELL ? &self->cell : &(GfCell){ .value = NAN });
      return;
    }
  if (self->kind == BRANCH_FINDINGS)
    gf_findings_sort (self->members);

  g_string_append_c (out, brackets[0]);
  for (guint i = 0; i < self->members->len; i++)
    {
      g_string_append_printf (out, "%s\n%*s", i > 0 ? "," : "", 2 * depth + 2, "");
      if (self->kind == BRANCH_OBJECT)
        {
          print_text (out, ((Branch *) self->members->pdata[i])->name);
          g_string_append (out, ": ");
        }
      if (self->kind == BRANCH_FINDINGS)
        print_finding (out, self->members->pdata[i], self->fixes_are_models);
      else
        print_branch (out, self->members->pdata[i], depth + 1);
    }
  if (self->members->len > 0)
    g_string_append_printf (out, "\n%*s", 2 * depth, "");
  g_string_append_c (out, brackets[1]);
}

static gboolean
write_json (const GfNode *document, GfOutput *output, GError **error)
{
  Branch *root = become (g_new0 (Branch, 1), BRANCH_OBJECT);

  merge (root, root, document);
  print_branch (output->bytes, root, 0);
  g_string_append_c (output->bytes, '\n');
  free_branch (root);
  return TRUE;
}

const GfWriter gf_writer_json = { "json", N_ ("JSON"), "application/json", write_json };
