#include "base/gf-finding.h"

GfFinding *
gf_finding_new (const char *code, GfSeverity severity, const char *format, ...)
{
  GfFinding *self = g_atomic_rc_box_new0 (GfFinding);
  va_list args;

  va_start (args, format);
  self->text = g_strdup_vprintf (format, args);
  va_end (args);

  self->code = code;
  self->severity = severity;
  self->columns = g_ptr_array_new_with_free_func (g_free);
  self->rows = g_array_new (FALSE, FALSE, sizeof (guint32));
  return self;
}

GfFinding *
gf_finding_new_reworded (const GfFinding *other, const char *text)
{
  GfFinding *self = g_atomic_rc_box_dup (sizeof *other, (GfFinding *) other);

  self->text = g_strdup (text);
  g_ptr_array_ref (self->columns);
  g_array_ref (self->rows);
  self->fix = g_strdup (other->fix);
  self->fix_label = g_strdup (other->fix_label);
  return self;
}

GfFinding *
gf_finding_ref (GfFinding *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_finding (gpointer data)
{
  GfFinding *self = data;

  g_free (self->text);
  g_ptr_array_unref (self->columns);
  g_array_unref (self->rows);
  g_free (self->fix);
  g_free (self->fix_label);
}

void
gf_finding_unref (GfFinding *self)
{
  g_atomic_rc_box_release_full (self, clear_finding);
}

void
gf_finding_add_column (GfFinding *self, const char *name)
{
  if (!g_ptr_array_find_with_equal_func (self->columns, name, g_str_equal, NULL))
    g_ptr_array_add (self->columns, g_strdup (name));
}

void
gf_finding_add_row (GfFinding *self, guint32 row)
{
  g_array_append_val (self->rows, row);
}

void
gf_finding_set_fix (GfFinding *self, const char *fix, const char *label)
{
  g_free (self->fix);
  g_free (self->fix_label);
  self->fix = g_strdup (fix);
  self->fix_label = g_strdup (label);
}

const char *
gf_severity_get_id (GfSeverity severity)
{
  static const char *const ids[] = { "problem", "caution", "note" };

  return ids[severity];
}

GPtrArray *
gf_findings_new (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify) gf_finding_unref);
}

void
gf_findings_extend (GPtrArray *findings, const GPtrArray *more)
{
  for (guint i = 0; i < more->len; i++)
    g_ptr_array_add (findings, gf_finding_ref (more->pdata[i]));
}

static int
compare_findings (gconstpointer left, gconstpointer right)
{
  const GfFinding *a = *(GfFinding *const *) left;
  const GfFinding *b = *(GfFinding *const *) right;

  if (a->severity != b->severity)
    return (int) a->severity - (int) b->severity;
  return (a->strength < b->strength) - (a->strength > b->strength);
}

void
gf_findings_sort (GPtrArray *findings)
{
  g_ptr_array_sort (findings, compare_findings);
}

GfFinding *
gf_findings_find (const GPtrArray *findings, const char *code)
{
  for (guint i = 0; i < findings->len; i++)
    {
      GfFinding *finding = findings->pdata[i];

      if (g_str_equal (finding->code, code))
        return finding;
    }
  return NULL;
}

gboolean
gf_findings_offer (const GPtrArray *findings, guint count, const char *fix)
{
  for (guint i = 0; fix != NULL && i < count; i++)
    if (g_strcmp0 (((const GfFinding *) findings->pdata[i])->fix, fix) == 0)
      return TRUE;
  return FALSE;
}
