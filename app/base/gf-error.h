/* A refusal names its cause and a remedy. Cancellation is G_IO_ERROR_CANCELLED. */
#pragma once

#include <gio/gio.h>

#define GF_ERROR (gf_error_quark ())

typedef enum
{
  GF_ERROR_READ,      /* The file is damaged or is no table. */
  GF_ERROR_ENCODING,  /* The text is not in the encoding asked for. */
  GF_ERROR_AMBIGUOUS, /* A setting must decide between two readings. */
  GF_ERROR_SYNTAX,    /* Model text or an expression does not parse. */
  GF_ERROR_MODEL,     /* The model does not suit the data. */
  GF_ERROR_LIMIT,     /* Past a stated limit, or short of memory. */
  GF_ERROR_WRITE,
  GF_ERROR_USAGE, /* An option has a value that it cannot take. */
} GfErrorCode;

GQuark gf_error_quark (void);
