/* How a model is named and marked on every page. */
#pragma once

#include "view/gf-view.h"

/* "A" for slot 0. */
const char *gf_model_get_letter (guint slot);

/* "Logistic regression of “low” (event: 1)". */
char *gf_model_dup_title (const GfFit *fit);

/* The response by its label, or as it was modelled, without backticks: "log(mpg)". Lent. */
const char *gf_model_get_response_name (const GfFit *fit);

/* The value whose chance is modelled, or NULL; and in @name, what it is a value of. For the
 * response `stage == "IV"`, these are IV and stage. */
char *gf_model_dup_event (const GfFit *fit, const char **name);

/* What the fitted values are, for an axis: "mpg", "Probability that low is 1". */
char *gf_model_dup_response_title (const GfFit *fit);

/* A title such as "Odds ratio", as the user's language writes it inside a sentence. */
char *gf_title_dup_in_sentence (const char *title);

/* "189 rows, 59 events", with any cases or groups that the rows stand for. */
char *gf_model_dup_size (const GfFit *fit);

/* "picked by a search"; NULL for a model that the user wrote. */
const char *gf_origin_get_title (GfOrigin origin);

/* A section headed by the model's badge and title, with the number of rows used. */
GfNode *gf_model_heading_new (const GfViewModel *model);

/* A coefficient's name as a cell: "(Intercept)" is translated for people, but not in JSON. */
GfCell gf_model_name_coefficient (const char *name);
