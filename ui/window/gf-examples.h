/* The built-in examples: published data, each with models that show one thing. */
#pragma once

#include "project/gf-recipe.h"
#include "view/gf-view.h"

typedef struct
{
  const char *id;       /* The name of its file in data/examples, without ".csv". */
  const char *question; /* Heads this example and those after it, up to the next question. */
  const char *title;    /* Marked with N_ (), like the question, the description and the names. */
  const char *description;
  const char *credit;
  const char *x, *y;     /* Expressions, for its thumbnail. */
  GfPage page;           /* Where it opens. */
  const char *models[4]; /* Ended by NULL. It opens at the last. */
  const char *names[4];  /* For models whose terms would not tell them apart. */
  const char *steps[8];  /* Ended by NULL. */
  const char *along;     /* The predictor of the first plot, or NULL for the usual choice. */
} GfExample;

/* Ended by a NULL id. */
extern const GfExample gf_examples[];

const GfExample *gf_example_lookup (const char *id);
GfRecipe *gf_example_dup_recipe (const GfExample *self);
