/* Everything that the user has asked for, and no results. Its maker fills it in; once it is
 * shared, nobody changes it. To edit, change a copy: undo is a swap of recipes. */
#pragma once

#include "base/gf-limits.h"
#include "base/gf-options.h"
#include "base/gf-origin.h"
#include "base/gf-row-set.h"
#include "base/gf-source.h"

#define GF_NO_SLOT G_MAXUINT

typedef enum
{
  GF_FAMILY_CHOSEN,    /* By the user; it stays. */
  GF_FAMILY_TO_CHOOSE, /* The text's family is to be replaced by a safe one for the response, */
  GF_FAMILY_SUGGESTED, /* which has now been done. */
} GfFamilyChoice;

typedef struct
{
  guint slot; /* Gives the model its letter (A is 0) and its colour, for as long as it lives. */
  char *text; /* Model text, which need not parse. */
  GfFamilyChoice choice;
  char *name; /* What the user calls it, or NULL. */
  GfOrigin origin;
} GfRecipeModel;

typedef struct
{
  GfSource *source;
  guint serial; /* Tells this source from every other in the process. */
  char *path;   /* Of the data file, even when a saved analysis supplied the source; or NULL. */
  char *credit; /* Whom the data of an example come from, or NULL. */
  GfOptions *import; /* How the source is read. Like any GfOptions, it may be NULL. */

  /* The table as it was read when the analysis was saved (project/gf-snapshot.h), or NULL. It goes
   * when the source or the import settings change, and counts as a part of the source. */
  GBytes *snapshot;

  GStrv steps; /* Edits of the data as text (table/steps/gf-step.h), in order. Never NULL. */

  GfRecipeModel models[GF_MAX_MODELS]; /* In the order of their slots. */
  guint n_models;

  char *where;        /* The filter, or NULL. */
  GfRowSet *excluded; /* NULL if no row is. */
  GfOptions *options; /* Of every view, and the report's outline. */

  /* To validate the models, at most one of these: a condition that sets rows aside, or a file of
   * new rows, with what tells it from any other. */
  char *set_aside;
  GfSource *validation;
  guint validation_serial;
} GfRecipe;

GfRecipe *gf_recipe_new (GfSource *source, GfOptions *import);
GfRecipe *gf_recipe_copy (const GfRecipe *self);
GfRecipe *gf_recipe_ref (GfRecipe *self);
void gf_recipe_unref (GfRecipe *self);

gboolean gf_recipe_equal (const GfRecipe *a, const GfRecipe *b);

/* Whether both make the same table: one source, read and edited in the same way. */
gboolean gf_recipe_has_same_table (const GfRecipe *a, const GfRecipe *b);

/* The model in @slot, or NULL. */
const GfRecipeModel *gf_recipe_get_model (const GfRecipe *self, guint slot);

/* The rest change a recipe that is not yet shared. They copy or refer to what they are given. */

/* Returns the new model's slot, the lowest that is free; or GF_NO_SLOT, with GF_ERROR_LIMIT. */
guint gf_recipe_add_model (GfRecipe *self, const char *text, GfFamilyChoice choice, GError **error);

/* Replaces the model in @slot, which keeps its name and its origin, or puts one there. */
void gf_recipe_set_model (GfRecipe *self, guint slot, const char *text, GfFamilyChoice choice);
void gf_recipe_remove_model (GfRecipe *self, guint slot);

/* A blank @name takes it away. */
void gf_recipe_name_model (GfRecipe *self, guint slot, const char *name);

void gf_recipe_set_origin (GfRecipe *self, guint slot, GfOrigin origin);

/* @source has been through gf_source_keep (). With neither it nor a @condition, validation ends. */
void gf_recipe_set_validation (GfRecipe *self, GfSource *source, const char *condition);

/* Takes its path too, if it has one. */
void gf_recipe_set_source (GfRecipe *self, GfSource *source);
void gf_recipe_set_import (GfRecipe *self, GfOptions *import);
void gf_recipe_set_snapshot (GfRecipe *self, GBytes *snapshot);
void gf_recipe_set_credit (GfRecipe *self, const char *credit);
void gf_recipe_set_steps (GfRecipe *self, const char *const *steps);

/* NULL or empty takes the filter, or the exclusions, away. */
void gf_recipe_set_where (GfRecipe *self, const char *where);
void gf_recipe_set_excluded (GfRecipe *self, GfRowSet *excluded);

/* A NULL @value restores the default. */
void gf_recipe_set_option (GfRecipe *self, const char *id, const char *value);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfRecipe, gf_recipe_unref)
