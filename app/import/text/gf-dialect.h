/* The settings that come before any field can be read: encoding, lines to skip and separator. */
#pragma once

#include "import/text/gf-head.h"

/* The text in UTF-8. That is @source itself, unless the options name another encoding. */
GfSource *gf_dialect_decode (GfReading *reading, GfSource *source, GError **error);

/* The rows after any byte-order mark, "sep=" line and lines to skip. With a @separator of 0, it
 * comes from the options, from that line or from the rows. */
GfHead *gf_dialect_read_head (GfReading *reading, const GfSource *source, char separator,
                              GError **error);
