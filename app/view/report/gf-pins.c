#include "view/report/gf-pins.h"

#include "doc/gf-node-private.h"
#include "plot/gf-plot.h"

/* A name is SCOPE/VIEW/PLOT~SUBJECT, or SCOPE/VIEW/KIND-NUMBER. */
typedef struct
{
  const char *prefix;
  guint n_tables, n_sections;
} Naming;

static void
name_cards (GfNode *node, Naming *naming)
{
  if (node->hidden || node->card != NULL)
    return;
  if (node->plot != NULL)
    {
      const char *subject = gf_plot_get_subject (node->plot);
      g_autofree char *plain = g_uri_escape_string (subject != NULL ? subject : "", NULL, TRUE);

      node->card = g_strconcat (naming->prefix, gf_plot_get_id (node->plot), "~", plain, NULL);
    }
  else if (node->kind == GF_NODE_TABLE || node->kind == GF_NODE_FIELDS)
    node->card = g_strdup_printf ("%stable-%u", naming->prefix, ++naming->n_tables);
  else if (node->kind == GF_NODE_SECTION && node->text != NULL && node->model == 0)
    node->card = g_strdup_printf ("%ssection-%u", naming->prefix, ++naming->n_sections);

  for (guint i = 0; i < node->children->len; i++)
    name_cards (gf_node_get_child (node, i), naming);
}

void
gf_cards_name (GfNode *block, const char *scope, const GfView *view)
{
  g_autofree char *prefix = g_strconcat (scope, "/", view->id, "/", NULL);

  name_cards (block, &(Naming){ prefix });
}

gboolean
gf_card_is_of (const char *name, const char *scope, const GfView *view)
{
  g_autofree char *prefix = g_strconcat (scope, "/", view->id, "/", NULL);

  return g_str_has_prefix (name, prefix);
}

static void
collect_namesakes (GfNode *node, const char *name, GPtrArray *found)
{
  if (node->card != NULL && strncmp (node->card, name, strcspn (name, "~") + 1) == 0)
    g_ptr_array_add (found, node);
  for (guint i = 0; i < node->children->len; i++)
    collect_namesakes (gf_node_get_child (node, i), name, found);
}

GfNode *
gf_cards_find (GfNode *node, const char *name)
{
  g_autoptr (GPtrArray) found = g_ptr_array_new ();

  collect_namesakes (node, name, found);
  for (guint i = 0; i < found->len; i++)
    if (found->len == 1 || g_str_equal (((GfNode *) found->pdata[i])->card, name))
      return found->pdata[i];
  return NULL;
}

GStrv
gf_pins_list (const GfOptions *options)
{
  const char *pins = gf_options_lookup (options, GF_REPORT_PINS);

  return g_strsplit (pins != NULL ? pins : "", ",", -1);
}

gboolean
gf_pins_has (const GfOptions *options, const char *name)
{
  g_auto (GStrv) pins = gf_pins_list (options);

  return name != NULL && g_strv_contains ((const char *const *) pins, name);
}

char *
gf_pins_toggle (const GfOptions *options, const char *name)
{
  g_auto (GStrv) pins = gf_pins_list (options);
  g_autoptr (GPtrArray) kept = g_ptr_array_new_null_terminated (1, NULL, TRUE);

  for (char **pin = pins; *pin != NULL; pin++)
    if (!g_str_equal (*pin, name))
      g_ptr_array_add (kept, *pin);
  if (kept->len == g_strv_length (pins))
    g_ptr_array_add (kept, (char *) name);
  return kept->len > 0 ? g_strjoinv (",", (char **) kept->pdata) : NULL;
}
