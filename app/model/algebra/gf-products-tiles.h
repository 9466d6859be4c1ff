/* The two matrix products, by tiles of TALL x WIDE sums that stay in registers. gf-products.c
 * includes this once for each width, with Vector, LANES, TALL and NAME () defined. */

/* A tile at the edge repeats its last column of @b, and drops those sums. */
INLINE void
NAME (cross_tile) (const double *a, gsize tall, const double *b, gsize wide, gsize n, double *out,
                   gsize stride, GfAhead *ahead)
{
  const double *columns[WIDE], *coming[2] = { take_ahead (ahead, a), take_ahead (ahead, a) };
  Vector sums[TALL][WIDE] = { 0 };

  for (gsize j = 0; j < WIDE; j++)
    columns[j] = b + MIN (j, wide - 1) * GF_STRIDE;
  for (gsize row = 0; row < n; row += LANES)
    for (gsize j = 0; j < WIDE; j++)
      {
        Vector right = *(const Vector *) (columns[j] + row);

        if (j < G_N_ELEMENTS (coming))
          __builtin_prefetch ((const void *) ((guintptr) coming[j] + row * sizeof (double)), 0, 2);
        for (gsize i = 0; i < tall; i++)
          sums[i][j] += *(const Vector *) (a + i * GF_STRIDE + row) * right;
      }
  for (gsize i = 0; i < tall; i++)
    for (gsize j = 0; j < WIDE; j++)
      if (j < wide)
        out[i * stride + j] += NAME (add_up) (&sums[i][j]);
}

INLINE void
NAME (cross) (const double *a, guint a_width, const double *b, guint b_width, gsize n,
              gboolean lower, double *out, gsize stride, GfAhead *ahead)
{
  for (gsize start = 0; start < b_width; start += CACHED_COLUMNS)
    for (gsize i = 0, tall; i < a_width; i += tall)
      {
        gsize end = MIN (start + CACHED_COLUMNS, b_width);

        tall = a_width - i >= TALL ? TALL : a_width - i >= 3 ? 3 : 1;
        for (gsize j = start; j < end && (!lower || j < i + tall); j += WIDE)
          {
            const double *left = a + i * GF_STRIDE, *right = b + j * GF_STRIDE;
            double *sums = out + i * stride + j;

            if (tall == TALL)
              /* NOLINTNEXTLINE(bugprone-branch-clone): TALL is 3 at the narrower widths. */
              NAME (cross_tile) (left, TALL, right, end - j, n, sums, stride, ahead);
            else if (tall > 1)
              NAME (cross_tile) (left, 3, right, end - j, n, sums, stride, ahead);
            else
              NAME (cross_tile) (left, 1, right, end - j, n, sums, stride, ahead);
          }
      }
}

INLINE void
NAME (combine_tile) (const double *panel, gsize width, const double *coefficients, gsize tall,
                     gsize stride, double *out)
{
  Vector sums[TALL][GF_LANES / LANES];

  for (gsize k = 0; k < tall; k++)
    for (gsize part = 0; part < GF_LANES / LANES; part++)
      sums[k][part] = *(const Vector *) (out + k * GF_STRIDE + LANES * part);
  for (gsize j = 0; j < width; j++)
    for (gsize part = 0; part < GF_LANES / LANES; part++)
      {
        Vector values = *(const Vector *) (panel + j * GF_STRIDE + LANES * part);

        for (gsize k = 0; k < tall; k++)
          sums[k][part] += coefficients[k * stride + j] * values;
      }
  for (gsize k = 0; k < tall; k++)
    for (gsize part = 0; part < GF_LANES / LANES; part++)
      *(Vector *) (out + k * GF_STRIDE + LANES * part) = sums[k][part];
}

INLINE void
NAME (combine) (const double *panel, guint width, const double *coefficients, guint n_vectors,
                gsize stride, gsize n, double *out)
{
  for (gsize start = 0; start < width; start += CACHED_COLUMNS)
    for (gsize row = 0; row < n; row += GF_LANES)
      for (gsize k = 0, tall; k < n_vectors; k += tall)
        {
          const double *columns = panel + start * GF_STRIDE + row;
          const double *own = coefficients + k * stride + start;
          gsize count = MIN (CACHED_COLUMNS, width - start);

          tall = n_vectors - k >= TALL ? TALL : 1;
          if (tall == TALL)
            NAME (combine_tile) (columns, count, own, TALL, stride, out + k * GF_STRIDE + row);
          else
            NAME (combine_tile) (columns, count, own, 1, stride, out + k * GF_STRIDE + row);
        }
}

#undef Vector
#undef LANES
#undef TALL
#undef NAME
