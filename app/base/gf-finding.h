/* Something that the user should know about the data, the fitting or the fit.
 * Its maker fills it in; once it is shared, nobody changes it. */
#pragma once

#include <glib.h>

typedef enum
{
  GF_SEVERITY_PROBLEM,
  GF_SEVERITY_CAUTION,
  GF_SEVERITY_NOTE,
} GfSeverity;

typedef struct
{
  const char *code; /* Static, never translated. */
  GfSeverity severity;
  double strength;    /* Orders the findings of one severity, strongest first. */
  char *text;         /* Whole sentences, plain text. */
  GPtrArray *columns; /* Names. */
  GArray *rows;       /* guint32 table rows counted from 0, strongest first. */
  const char *plot;   /* Static id of the plot that shows it, or NULL. */

  /* A remedy, or NULL: a whole model text, or for a finding about the data, an edit of the data. */
  char *fix;
  char *fix_label; /* What its button says. */
} GfFinding;

GfFinding *gf_finding_new (const char *code, GfSeverity severity, const char *format, ...)
    G_GNUC_PRINTF (3, 4);
GfFinding *gf_finding_new_reworded (const GfFinding *other, const char *text);
GfFinding *gf_finding_ref (GfFinding *self);
void gf_finding_unref (GfFinding *self);

/* Adds the name unless it is there already. */
void gf_finding_add_column (GfFinding *self, const char *name);
void gf_finding_add_row (GfFinding *self, guint32 row);
void gf_finding_set_fix (GfFinding *self, const char *fix, const char *label);

/* "problem", "caution" or "note". */
const char *gf_severity_get_id (GfSeverity severity);

/* A list owns its findings; _extend takes new references. */
GPtrArray *gf_findings_new (void);
void gf_findings_extend (GPtrArray *findings, const GPtrArray *more);
void gf_findings_sort (GPtrArray *findings);

/* Whether one of the first @count findings has this remedy, which then need not be shown again. */
gboolean gf_findings_offer (const GPtrArray *findings, guint count, const char *fix);
GfFinding *gf_findings_find (const GPtrArray *findings, const char *code);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfFinding, gf_finding_unref)
