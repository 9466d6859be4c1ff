/* Products of small dense matrices, row-major, through GSL's BLAS. */
#pragma once

#include <glib.h>

/* Writes M x for the n x n @matrix, whose rows are @stride apart. */
void gf_matrix_apply (const double *matrix, gsize n, gsize stride, const double *x, double *out);

/* a' M b. It is quick where @a is mostly 0. */
double gf_matrix_form (const double *matrix, gsize n, gsize stride, const double *a,
                       const double *b);

/* A B, and A B A, for n x n matrices. Handed over. */
double *gf_matrix_multiply (const double *a, const double *b, gsize n);
double *gf_matrix_sandwich (const double *a, const double *b, gsize n);

/* The @size x @size block of an n x n matrix from row and column @start. Handed over. */
double *gf_matrix_dup_block (const double *matrix, gsize n, gsize start, gsize size);

/* Writes the symmetric n x n matrix of the rows and columns @places of one whose rows are @stride
 * apart, and of which only the lower triangle is read. */
void gf_matrix_gather (const double *lower, gsize stride, const guint *places, gsize n,
                       double *out);

/* The inverse of any regular n x n matrix, handed over; and unless NULL, log |det|. */
double *gf_matrix_invert (const double *matrix, gsize n, double *log_determinant);
