/* Roots of a rising function of one variable. */
#pragma once

#include <glib.h>

typedef double (*GfRootFunc) (double x, gpointer data);

/* Brackets the root by doubling @step from @guess, then closes in to @tolerance by Brent's method.
 * An infinity, on the side of the root, if there is none within @reach of @guess; NAN if the
 * function is undefined on the way. */
double gf_root_find (GfRootFunc func, gpointer data, double guess, double step, double reach,
                     double tolerance);

/* The least whole number from 0 up at which @func is not negative. */
double gf_root_find_count (GfRootFunc func, gpointer data, double guess, double step);
