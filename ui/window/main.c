#include "base/gf-init.h"
#include "ui/window/gf-application.h"

int
main (int argc, char **argv)
{
  g_autoptr (GfApplication) application = NULL;

  gf_init ();
  application = gf_application_new ();
  return g_application_run (G_APPLICATION (application), argc, argv);
}
