/* The sizes past which Goodfit refuses, as the manual states them. */
#pragma once

#define GF_MAX_ROWS 50000000
#define GF_MAX_COLUMNS 20000
#define GF_MAX_CELL_BYTES (1 << 20)
#define GF_MAX_COEFFICIENTS 2000
#define GF_MAX_NESTING 64
#define GF_MAX_UNPACKED_BYTES (8LL << 30)
#define GF_MAX_MODELS 12

/* Of a variable, and its reciprocal at the small end: beyond these a variance is no double. */
#define GF_MAX_MAGNITUDE 1e140
