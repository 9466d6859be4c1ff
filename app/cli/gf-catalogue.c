#include "cli/gf-catalogue.h"

#include "export/gf-writer.h"
#include "view/report/gf-report.h"

static void
add_once (GPtrArray *list, gconstpointer item, GEqualFunc equal)
{
  if (item != NULL && !g_ptr_array_find_with_equal_func (list, item, equal, NULL))
    g_ptr_array_add (list, (gpointer) item);
}

static gpointer
finish_list (GPtrArray *list)
{
  g_ptr_array_add (list, NULL);
  return g_ptr_array_free (list, FALSE);
}

static GPtrArray *
list_views (void)
{
  GPtrArray *views = g_ptr_array_new ();

  for (GfPage page = 0; page < GF_N_PAGES; page++)
    for (const GfView *const *view = gf_view_list (page); *view != NULL; view++)
      g_ptr_array_add (views, (gpointer) *view);
  return views;
}

const GfParam **
gf_catalogue_list_params (void)
{
  const GfParam *const others[] = { &gf_param_digits,       &gf_param_paper,
                                    &gf_param_report_title, &gf_param_report_notes,
                                    &gf_param_report_omit,  &gf_param_report_length,
                                    &gf_param_report_model };
  g_autoptr (GPtrArray) views = list_views ();
  GPtrArray *params = g_ptr_array_new ();

  for (guint i = 0; i < views->len; i++)
    for (const GfParam *const *param = ((const GfView *) views->pdata[i])->params;
         param != NULL && *param != NULL; param++)
      add_once (params, *param, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (others); i++)
    add_once (params, others[i], NULL);
  return finish_list (params);
}

const char **
gf_catalogue_list_sections (void)
{
  g_autoptr (GPtrArray) views = list_views ();
  GPtrArray *sections = g_ptr_array_new ();

  for (guint i = 0; i < views->len; i++)
    add_once (sections, ((const GfView *) views->pdata[i])->section, g_str_equal);
  return finish_list (sections);
}

const char **
gf_catalogue_list_plots (void)
{
  g_autoptr (GPtrArray) views = list_views ();
  GPtrArray *plots = g_ptr_array_new ();

  for (guint i = 0; i < views->len; i++)
    for (const char *const *id = ((const GfView *) views->pdata[i])->plots;
         id != NULL && *id != NULL; id++)
      add_once (plots, *id, g_str_equal);
  return finish_list (plots);
}

char *
gf_catalogue_describe_families (void)
{
  GString *text = g_string_new (NULL);

  for (const GfFamily *const *family = gf_family_list (); *family != NULL; family++)
    {
      g_string_append_printf (text, "  %-15s", (*family)->id);
      for (const GfLink *const *link = (*family)->links; *link != NULL; link++)
        g_string_append_printf (text, "%s%s", (*link)->id, link[1] != NULL ? ", " : "\n");
    }
  return g_string_free (text, FALSE);
}
