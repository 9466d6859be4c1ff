#include "project/gf-history.h"

typedef struct
{
  GfRecipe *recipe;
  guint revision;
} State;

struct _GfHistory
{
  GArray *states;
  guint present;
  guint n_revisions;
};

static void
clear_state (gpointer state)
{
  gf_recipe_unref (((State *) state)->recipe);
}

static void
append (GfHistory *self, GfRecipe *recipe)
{
  State state = { gf_recipe_ref (recipe), ++self->n_revisions };

  g_array_append_val (self->states, state);
  if (self->states->len > GF_HISTORY_LENGTH + 1)
    g_array_remove_index (self->states, 0);
  self->present = self->states->len - 1;
}

GfHistory *
gf_history_new (GfRecipe *first)
{
  GfHistory *self = g_new0 (GfHistory, 1);

  self->states = g_array_new (FALSE, FALSE, sizeof (State));
  g_array_set_clear_func (self->states, clear_state);
  append (self, first);
  return self;
}

void
gf_history_free (GfHistory *self)
{
  g_array_unref (self->states);
  g_free (self);
}

GfRecipe *
gf_history_get (const GfHistory *self, int distance)
{
  guint place = self->present + (guint) distance;

  return place < self->states->len ? g_array_index (self->states, State, place).recipe : NULL;
}

guint
gf_history_get_revision (const GfHistory *self)
{
  return g_array_index (self->states, State, self->present).revision;
}

void
gf_history_push (GfHistory *self, GfRecipe *recipe, gboolean merge)
{
  g_array_set_size (self->states, merge ? self->present : self->present + 1);
  append (self, recipe);
}

void
gf_history_amend (GfHistory *self, GfRecipe *recipe)
{
  State *state = &g_array_index (self->states, State, self->present);
  GfRecipe *old = state->recipe;

  state->recipe = gf_recipe_ref (recipe);
  gf_recipe_unref (old);
}

void
gf_history_move (GfHistory *self, int distance)
{
  g_return_if_fail (gf_history_get (self, distance) != NULL);

  self->present += (guint) distance;
}
