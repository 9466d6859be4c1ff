/* Drives an engine as a window would, waiting for its answers. */
#pragma once

#include "engine/gf-engine.h"
#include "gf-test.h"
#include "scratch.h"

/* Runs the main loop until the engine has nothing left to do. */
void settle (GfEngine *engine);

/* A callback that stores the result in the GAsyncResult pointer at @place, and a wait for that. */
void store_result (GObject *source, GAsyncResult *result, gpointer place);
GAsyncResult *wait_for (GAsyncResult **place);

gboolean open_file (GfEngine *engine, const char *path, GfOpenMode mode, GError **error);

/* An engine on the Fit page, with the file open and, unless it is NULL, this model. */
GfEngine *new_engine (const char *path, const char *model);

/* The engine's last message, or "". */
const char *get_message (GfEngine *engine);

const char *get_model_text (GfEngine *engine);

/* The current model's second coefficient, as the Fit page has it now; NAN if it has none. */
double peek_slope (GfEngine *engine);

/* Settles first. */
#define assert_slope(engine, wanted)                                                               \
  gf_assert_near ((settle (engine), peek_slope (engine)), (wanted), 1e-9)

/* From R's lm (dist ~ speed, cars): on every row, and without row 49. */
#define CARS_SLOPE 3.93240875912
#define CARS_SLOPE_WITHOUT_49 3.63955101526

typedef GfEngine Engine;
void close_engine (Engine *engine);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Engine, close_engine)
