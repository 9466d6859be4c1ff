/* From the levels as a user has left them in an editor, to the steps that get there. */
#include "base/gf-limits.h"
#include "table/steps/gf-step-private.h"

typedef struct
{
  const char *name;   /* What it is to be called. */
  char *now;          /* What it is called after the steps so far. */
  guint code;         /* Of the member that the others are merged into. */
  GPtrArray *members; /* Their present names, that one first. */
} Group;

static void
free_group (gpointer data)
{
  Group *group = data;

  g_free (group->now);
  g_ptr_array_unref (group->members);
  g_free (group);
}

static GPtrArray *
group_by_name (const GfColumn *column, const char *const *names, const guint *order)
{
  g_autoptr (GHashTable) by_name = g_hash_table_new (g_str_hash, g_str_equal);
  GPtrArray *groups = g_ptr_array_new_with_free_func (free_group);

  for (guint i = 0; i < gf_column_get_n_levels (column); i++)
    {
      const char *level = gf_column_get_level (column, order[i]);
      Group *group = g_hash_table_lookup (by_name, names[order[i]]);
      gboolean leads = group == NULL || g_str_equal (level, group->name);

      if (group == NULL)
        {
          group = g_new0 (Group, 1);
          group->name = names[order[i]];
          group->members = g_ptr_array_new ();
          g_hash_table_insert (by_name, (char *) group->name, group);
          g_ptr_array_add (groups, group);
        }

      g_ptr_array_insert (group->members, leads ? 0 : -1, (char *) level);
      if (leads)
        {
          g_free (group->now);
          group->now = g_strdup (level);
          group->code = order[i];
        }
    }
  return groups;
}

static void
add_step (GPtrArray *steps, const GfStepKind *kind, const GfColumn *column, GPtrArray *levels)
{
  g_autoptr (GPtrArray) words = g_ptr_array_new_null_terminated (levels->len + 2, NULL, TRUE);

  g_ptr_array_add (words, (char *) kind->verb);
  g_ptr_array_add (words, (char *) gf_column_get_name (column));
  for (guint i = 0; i < levels->len; i++)
    g_ptr_array_add (words, levels->pdata[i]);
  g_ptr_array_add (steps, gf_step_join ((const char *const *) words->pdata));
}

/* @holders leads from each present name to its group. Takes over @name. */
static void
rename_group (GPtrArray *steps, const GfColumn *column, GHashTable *holders, Group *group,
              char *name)
{
  g_ptr_array_add (steps, gf_step_new (gf_step_rename_level.verb, gf_column_get_name (column),
                                       group->now, name, NULL));
  g_hash_table_remove (holders, group->now);
  g_free (group->now);
  group->now = name;
  g_hash_table_insert (holders, name, group);
}

static void
add_renamings (GPtrArray *steps, const GfColumn *column, const GPtrArray *groups)
{
  g_autoptr (GHashTable) holders = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < groups->len; i++)
    g_hash_table_insert (holders, ((Group *) groups->pdata[i])->now, groups->pdata[i]);

  for (guint i = 0; i < groups->len; i++)
    {
      Group *group = groups->pdata[i];
      Group *holder = g_hash_table_lookup (holders, group->name);

      if (holder == group)
        continue;

      /* The level that has the name gives way: to its own new name if that is free. */
      if (holder != NULL)
        {
          GString *spare = g_string_new (holder->name);

          while (g_hash_table_contains (holders, spare->str))
            g_string_append_c (spare, '*');
          rename_group (steps, column, holders, holder, g_string_free (spare, FALSE));
        }
      rename_group (steps, column, holders, group, g_strdup (group->name));
    }
}

static void
add_ordering (GPtrArray *steps, const GfColumn *column, const GPtrArray *groups)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  guint n_named = MAX (groups->len, 1) - 1;

  /* Those at the end that are in their old order need no mention. */
  while (n_named > 0
         && ((Group *) groups->pdata[n_named - 1])->code < ((Group *) groups->pdata[n_named])->code)
    n_named--;

  for (guint i = 0; i < n_named; i++)
    g_ptr_array_add (names, (char *) ((Group *) groups->pdata[i])->name);
  if (n_named > 0)
    add_step (steps, &gf_step_order, column, names);
}

GStrv
gf_step_plan_levels (const GfColumn *column, const char *const *names, const guint *order)
{
  g_autoptr (GPtrArray) groups = group_by_name (column, names, order);
  GPtrArray *steps = g_ptr_array_new ();

  for (guint i = 0; i < groups->len; i++)
    if (((Group *) groups->pdata[i])->members->len > 1)
      add_step (steps, &gf_step_merge, column, ((Group *) groups->pdata[i])->members);
  add_renamings (steps, column, groups);
  add_ordering (steps, column, groups);

  g_ptr_array_add (steps, NULL);
  return (GStrv) g_ptr_array_free (steps, FALSE);
}

char *
gf_step_plan_order (const GfColumn *column, const GfColumn *model)
{
  g_autoptr (GPtrArray) words = g_ptr_array_new_null_terminated (0, NULL, TRUE);
  gboolean differs = FALSE;

  if (gf_column_get_n_levels (model) > GF_MAX_COEFFICIENTS
      || !gf_column_check_usable (column, NULL))
    return NULL;

  g_ptr_array_add (words, (char *) gf_step_order.verb);
  g_ptr_array_add (words, (char *) gf_column_get_name (column));
  for (guint code = 0; code < gf_column_get_n_levels (model); code++)
    {
      gint32 found = gf_step_lookup_level (column, gf_column_get_level (model, code));

      if (found == GF_NO_LEVEL)
        continue;
      differs |= (guint) found != words->len - 2;
      g_ptr_array_add (words, (char *) gf_column_get_level (model, code));
    }
  return differs ? gf_step_join ((const char *const *) words->pdata) : NULL;
}
