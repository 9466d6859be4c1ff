/* What the real program writes gives away no more than it must, and destroys nothing. */
#include "../engine/scratch.h"
#include "gf-test.h"

#include <glib/gstdio.h>

/* Runs in the scratch folder, where `fit` fits y ~ x + arm to people.csv. The last row is excluded,
 * and the one before it is influential. */
static void
assert_shell (const char *script)
{
  g_autofree char *folder = dup_scratch_path (NULL);
  g_autofree char *whole = g_strconcat (
      "set -eux; umask 022; fit() { \"$GOODFIT_CLI\" fit people.csv 'y ~ x + arm' --exclude 21 "
      "\"$@\"; };"
      "lacks() { ! grep -qiE \"$@\"; }; refused() { if \"$@\" 2>error; then false; fi; };",
      script, NULL);
  g_autoptr (GString) data = g_string_new ("name,mail,note,town,arm,x,y\n");
  g_autofree char *out = NULL, *err = NULL;
  int status;

  for (int i = 1; i <= 21; i++)
    g_string_append_printf (data, "Person%c,p%d@example.org,%s,%s,%s,%d,%d\n", 'a' + i, i,
                            i % 7 == 0 ? "drinks" : "5", i % 2 ? "Springfield" : "springfield",
                            i == 21 ? "withdrawn"
                            : i % 2 ? "new"
                                    : "old",
                            i == 21 ? 98765 : i, i == 20 ? 90 : i + i % 3);
  g_free (write_scratch ("people.csv", data->str));
  g_assert_true (g_spawn_sync (folder, (char **) (const char *[]){ "/bin/sh", "-c", whole, NULL },
                               NULL, G_SPAWN_DEFAULT, NULL, NULL, &out, &err, &status, NULL));
  if (status != 0)
    g_error ("The last of these failed:\n%s", err);
}

static const char *const cases[][2] = {
  { "report", "fit --step 'set name 3 Personb' --step 'rename mail address' --step 'set x 2 2.5' "
              "--report r.tex --report-length full >out;"
              "lacks 'Person|example|drinks|springfield|withdrawn|98.?765|address' r.tex;"
              "grep -q 'new and old' r.tex; grep -q 2.5 r.tex; lacks Personu out;"
              "fit --row-labels | grep -q '20 (Personu)'" },
  { "brief-report", "fit --step 'set name 3 Personb' --report r.tex >out; grep -q 'Table 1' r.tex;"
                    "lacks 'Person|example|drinks|springfield|withdrawn|98.?765' r.tex" },
  { "report-of-derived-columns",
    "\"$GOODFIT_CLI\" fit people.csv 'y ~ twice' --step 'set x 2 2.625' --step 'rename x dose'"
    " --step 'compute twice 2*dose' --report r.tex --report-omit details; grep -q 2.625 r.tex" },
  { "report-of-clusters",
    "{ echo patient,x,y; for p in 1 2 3 4 5 6 7 8 9 10 11 12; do for x in 1 2 3 4 5; do"
    " echo Person$p,$x,$((p * 7 % 12 * 5 + x + p * x % 3)); done; done; } >visits.csv;"
    "\"$GOODFIT_CLI\" fit visits.csv 'y ~ x' --report r.pdf --report-length full >out; pdftotext "
    "-raw r.pdf;"
    "grep -q 'patient, numbered' r.txt; tr -d ' \\n' <r.txt >joined; lacks Person joined;"
    "\"$GOODFIT_CLI\" fit visits.csv 'y ~ x' --row-labels --report r.pdf --report-length full >out;"
    "pdftotext -raw r.pdf - | tr -d ' \\n' | grep -c Person" },
  { "report-without-models",
    "\"$GOODFIT_CLI\" describe people.csv --exclude 21 --report r.md; grep -q mail r.md;"
    "lacks 'Person|example|drinks|springfield|98.?765' r.md" },
  { "script",
    "fit --script check.R; lacks '\"old\"| 90' check.R; grep -q ' 90' check-goodfit-data.R;"
    "lacks 'Person|withdrawn' check-goodfit-data.R;"
    "mkdir 'a b'; mv check*.R 'a b'; Rscript 'a b/check.R' | grep -q armold;"
    "mkdir other-goodfit-data.R; refused fit --script other.R; [ ! -e other.R ]" },
  { "streams",
    "echo earlier >log; fit --observations /dev/stdout >>log;"
    "[ \"$(head -n 1 log)\" = earlier ]; grep -q ^row,observed log; grep -q Intercept log;"
    "fit --observations /dev/fd/3 3>>log; fit --observations log >>log;"
    "[ $(grep -c ^row,observed log) = 3 ];"
    "fit --observations /dev/stdout | grep -c ^row,observed" },
  { "one-name",
    "ln -s . here; refused fit --observations a.svg --plot fit=here/a.svg; grep -q 'Two outputs' "
    "error;"
    "refused fit --report a.md --report ./a.md;"
    "refused fit --script a.R --save a-goodfit-data.R; [ -z \"$(find . -name 'a*')\" ]" },
  { "private", "fit --save a.goodfit --observations a.csv --script a.R;"
               "\"$GOODFIT_CLI\" fit a.goodfit --save b.goodfit --plot fit=b.svg;"
               "[ \"$(stat -c %a a* b* | sort -u)\" = 600 ];"
               "chmod 640 people.csv; fit --save c.goodfit; [ $(stat -c %a c.goodfit) = 640 ];"
               "chmod 444 people.csv; fit --save d.goodfit; [ $(stat -c %a d.goodfit) = 644 ]" },
  /* Root can give a file to any group, and others to the last of their own. */
  { "group",
    "group=$(id -G | tr ' ' '\\n' | tail -n 1); [ $group != 0 ] || group=100;"
    "touch a.goodfit; chgrp $group a.goodfit people.csv; chmod 660 a.goodfit people.csv;"
    "fit --save a.goodfit --observations a.csv;"
    "[ $(stat -c %a:%g a.goodfit) = 660:$group ]; [ $(stat -c %a:%g a.csv) = 640:$group ]" },
  /* It has read the analysis by the time that it opens the pipe. */
  { "changed-meanwhile",
    "fit --save a.goodfit; fit --level 0.8 --save theirs.goodfit; mkfifo new.csv;"
    "{ cp theirs.goodfit a.goodfit; printf 'x,arm\\n1,old\\n'; } >new.csv &"
    "refused \"$GOODFIT_CLI\" fit a.goodfit --predict new.csv --save a.goodfit;"
    "grep -q 'changed by another' error; cmp a.goodfit theirs.goodfit" },
};

int
main (int argc, char **argv)
{
  init_with_scratch (&argc, &argv);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = g_strconcat ("/leaks/", cases[i][0], NULL);

      g_test_add_data_func (path, cases[i][1], (GTestDataFunc) assert_shell);
    }
  return g_test_run ();
}
