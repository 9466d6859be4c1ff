/* Neyman's smooth test that counts follow their fitted distributions. It uses no random numbers. */
#pragma once

#include "assess/fit/gf-test-result.h"
#include "model/family/gf-family.h"

typedef struct _GfSmoothTest GfSmoothTest;

/* For a family of counts with a likelihood. */
GfSmoothTest *gf_smooth_test_new (const GfFamily *family);

void gf_smooth_test_add (GfSmoothTest *self, double y, GfOutcome outcome);
GfTestResult gf_smooth_test_get_result (const GfSmoothTest *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfSmoothTest, g_free)
