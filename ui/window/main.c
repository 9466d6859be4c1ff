#include "base/gf-init.h"
#include "ui/window/gf-application.h"

int
main (int argc, char **argv)
{
  g_autoptr (GfApplication) application = NULL;

  /* With no graphics card, GTK would imitate one, and take four times as long to start. */
  if (!g_file_test ("/dev/dri", G_FILE_TEST_IS_DIR))
    g_setenv ("GSK_RENDERER", "cairo", FALSE);

  gf_init ();
  application = gf_application_new ();
  return g_application_run (G_APPLICATION (application), argc, argv);
}
