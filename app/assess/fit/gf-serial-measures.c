/* Measures of serially correlated errors. */
#include "assess/fit/gf-measure-private.h"
#include "model/kind/gf-serial.h"

#include <glib/gi18n.h>

static gboolean
is_serial (const GfFit *fit)
{
  return gf_fit_get_serial (fit) != NULL;
}

static double
compute_rho (GfMeasuring *measuring)
{
  return gf_fit_get_serial (measuring->fit)->rho;
}

const GfMeasure gf_measure_rho = {
  .id = "rho",
  .title = N_ ("Serial correlation"),
  .meaning = N_ ("The correlation of errors that are 1 apart in time; for dates, one usual step "
                 "apart. At 0 the rows are independent, and near 1 each adds little to the last."),
  .formula = N_ ("correlation = rho to the power of the distance"),
  .topic = GF_TOPIC_SPREAD,
  .notation = GF_NOTATION_SHARE,
  .basis = GF_BASIS_FAMILY,
  .applies = is_serial,
  .compute = compute_rho,
};

static gboolean
has_other_step (const GfFit *fit)
{
  return is_serial (fit) && gf_fit_get_serial (fit)->neighbour != gf_fit_get_serial (fit)->rho;
}

static double
compute_rho_step (GfMeasuring *measuring)
{
  return gf_fit_get_serial (measuring->fit)->neighbour;
}

const GfMeasure gf_measure_rho_step = {
  .id = "rho_step",
  .title = N_ ("Correlation of neighbours"),
  .meaning = N_ ("The correlation of errors that are as far apart in time as one row usually is "
                 "from the next."),
  .topic = GF_TOPIC_SPREAD,
  .notation = GF_NOTATION_SHARE,
  .basis = GF_BASIS_FAMILY,
  .applies = has_other_step,
  .compute = compute_rho_step,
};
