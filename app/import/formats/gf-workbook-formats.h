/* The readers of workbooks, each given the container that its format is kept in. */
#pragma once

#include "import/formats/gf-workbook.h"

#include <gsf/gsf.h>

/* Each returns NULL with no error if the container holds something else. */
GfTable *gf_xlsx_read (GfWorkbook *book, GsfInfile *zip, GError **error);
GfTable *gf_ods_read (GfWorkbook *book, GsfInfile *zip, GError **error);
GfTable *gf_xls_read (GfWorkbook *book, GsfInfile *compound, GError **error);
