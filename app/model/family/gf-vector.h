/* Elementary functions on arrays, several values at a time. The length is a multiple of GF_LANES,
 * so that equal arguments give equal results wherever they stand. @out must not overlap @x. */
#pragma once

#include <glib.h>

void gf_vector_exp (const double *restrict x, gsize n, double *restrict out);
void gf_vector_log (const double *restrict x, gsize n, double *restrict out);
void gf_vector_log1p (const double *restrict x, gsize n, double *restrict out);
void gf_vector_erfc (const double *restrict x, gsize n, double *restrict out);

/* These take any number of finite values: their greatest distance from @centre, and their sum. */
double gf_vector_reach (const double *x, gsize n, double centre);
double gf_vector_sum (const double *x, gsize n);
