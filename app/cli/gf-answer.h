#pragma once

#include "cli/gf-request.h"
#include "engine/gf-run.h"

/* The document that the command prints. It builds the views of the sections asked for alone. */
GfNode *gf_answer_new (GfRun *run, const GfRequest *request, GError **error);
