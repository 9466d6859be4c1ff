/* The simple filters that can be put together by clicking: conditions on single columns, of which
 * all or any must hold. */
#pragma once

#include "base/gf-row-set.h"
#include "table/expr/gf-expr.h"

typedef enum
{
  GF_RELATION_IS,
  GF_RELATION_IS_NOT,
  GF_RELATION_AT_LEAST,
  GF_RELATION_AT_MOST,
  GF_RELATION_MORE,
  GF_RELATION_LESS,
  GF_RELATION_AMONG,
  GF_RELATION_NOT_AMONG,
  GF_RELATION_MISSING,
  GF_RELATION_NOT_MISSING,
  GF_N_RELATIONS,
} GfRelation;

typedef struct
{
  GfColumn *column; /* Lent by the table; NULL until one is chosen. */
  GfRelation relation;
  GPtrArray *values; /* Levels, ISO dates, or numbers with a decimal point. */
} GfCondition;

GfCondition *gf_condition_new (void);

/* An empty list that owns its conditions. */
GPtrArray *gf_conditions_new (void);

/* Words such as "is at least", or for a date "is on or after"; NULL if it does not suit the type.
 */
const char *gf_relation_get_title (GfRelation relation, GfColumnType type);

/* The filter that a list of GfCondition makes. Those that are unfinished are left out. */
char *gf_conditions_to_text (const GPtrArray *conditions, gboolean any);

/* The other way; NULL if the filter is not that simple. */
GPtrArray *gf_conditions_from_filter (const GfExpr *filter, const GfTable *table, gboolean *any);

/* The rows for which any @filter, simple or not, is false or cannot be decided. */
GfRowSet *gf_filter_list_left_out (const GfExpr *filter, const GfTable *table, GfProgress *progress,
                                   GError **error);
