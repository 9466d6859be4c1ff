/* How the data had a say in choosing a model, which its p-values and intervals know nothing of. */
#pragma once

typedef enum
{
  GF_ORIGIN_USER = 0,
  GF_ORIGIN_SEARCH = 1 << 0,
  GF_ORIGIN_REMEDIES = 1 << 1,
} GfOrigin;
