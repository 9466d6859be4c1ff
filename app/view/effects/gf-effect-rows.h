/* A regression table as journals print it, and its forest plot: labelled rows, with a series of
 * estimates for each model, or for the crude and the adjusted ones. */
#pragma once

#include "plot/gf-plot.h"
#include "view/effects/gf-effects-views.h"

typedef struct
{
  const char *title; /* In a legend; NULL for a lone series. */
  GfColour colour;
  gboolean is_ratio, is_crude;
  guint index; /* Among those of the rows: the adjusted ones come first, and then the crude. */
} GfEffectSeries;

typedef struct _GfEffectRows GfEffectRows;

/* No term is begun once there are @most rows. With fewer than ten, a category has no reference row.
 */
GfEffectRows *gf_effect_rows_new (const GfEffectsPage *page, gboolean with_crude, guint most,
                                  GError **error);
void gf_effect_rows_free (GfEffectRows *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfEffectRows, gf_effect_rows_free)

/* Makes the estimates of @other the series at @index, adding the rows that are new. */
void gf_effect_rows_merge (GfEffectRows *self, const GfEffectRows *other, guint index);

/* All of them, headings included; and those that hold an estimate. */
guint gf_effect_rows_count (const GfEffectRows *self);
guint gf_effect_rows_count_effects (const GfEffectRows *self);

/* A table with columns for the names, under @corner, and for the counts. Add one for each series,
 * and after each one for its p-values if those are wanted; then fill it. */
GfNode *gf_effect_rows_add_table (const GfEffectRows *self, GfNode *parent, const char *corner);
void gf_effect_rows_fill (const GfEffectRows *self, GfNode *table, const GfEffectSeries *series,
                          guint n_series, gboolean with_p);

#define GF_MOST_IN_FOREST 60

/* The series are all ratios, or all differences. NULL for a single effect, or too many rows. */
GfPlot *gf_effect_rows_draw (const GfEffectRows *self, const char *id, const char *title,
                             const char *measure, const GfEffectSeries *series, guint n_series);

/* What a page's effects are: "Odds ratio" or "Difference (kg)"; and "the odds that “low” is 1". */
char *gf_effects_page_dup_measure (const GfEffectsPage *self);
char *gf_effects_page_dup_quantity (const GfEffectsPage *self);
gboolean gf_effects_page_has_ratios (const GfEffectsPage *self);
