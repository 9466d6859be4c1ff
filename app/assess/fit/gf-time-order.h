/* The order in which a fit's rows were observed, as far as the table shows it. */
#pragma once

#include "model/fit/gf-fit.h"
#include "model/likelihood/gf-series.h"

typedef enum
{
  GF_ORDER_TIME,     /* A column of dates or times, or the model itself, says so. */
  GF_ORDER_FILE,     /* That of the rows, which may or may not mean anything. */
  GF_ORDER_SORTED,   /* The same, but they were sorted by a quantity, */
  GF_ORDER_RESPONSE, /* or by the response. */
} GfOrderKind;

typedef struct
{
  GfOrderKind kind;
  GfSeries *series;     /* Of very many rows, only the first. */
  GfColumn *time, *by;  /* Each may be NULL. Lent by the table. */
  GPtrArray *stretches; /* In the file's order: the columns whose values come in runs. */
} GfTimeOrder;

/* Lent by the fit, whose rows must have no frequencies. */
const GfTimeOrder *gf_fit_get_time_order (const GfFit *fit, GfProgress *progress, GError **error);

/* Whether the table has a column of dates, or one that is named as times are. */
gboolean gf_fit_may_have_time (const GfFit *fit);
