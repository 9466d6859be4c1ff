#include "watch.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define MOST_SAMPLES 256
#define STALL_TARGET 50

/* GLib gives a poll function no data of its own. */
static struct
{
  gboolean processor_time;
  Times turn_start, longest_turn;
  double samples[N_CLOCKS][MOST_SAMPLES];
  guint n_samples;
} watch;

Times
watch_now (void)
{
  static const clockid_t ids[N_CLOCKS] = { CLOCK_MONOTONIC, CLOCK_THREAD_CPUTIME_ID,
                                           CLOCK_PROCESS_CPUTIME_ID };
  Times now;

  for (Clock c = 0; c < N_CLOCKS; c++)
    {
      struct timespec time;

      clock_gettime (ids[c], &time);
      now.ms[c] = 1e3 * (double) time.tv_sec + 1e-6 * (double) time.tv_nsec;
    }
  return now;
}

static int
poll_between_turns (GPollFD *fds, guint n_fds, int timeout)
{
  Times now = watch_now ();
  int n_ready = g_poll (fds, n_fds, timeout);

  for (Clock c = 0; c < N_CLOCKS; c++)
    watch.longest_turn.ms[c] = MAX (watch.longest_turn.ms[c], now.ms[c] - watch.turn_start.ms[c]);
  watch.turn_start = watch_now ();
  return n_ready;
}

void
watch_start (gboolean processor_time)
{
  watch.processor_time = processor_time;
  watch_print_stall (NULL);
  g_main_context_set_poll_func (NULL, poll_between_turns);
}

void
watch_add (Times start, Times end)
{
  g_assert_cmpuint (watch.n_samples, <, MOST_SAMPLES);
  for (Clock c = 0; c < N_CLOCKS; c++)
    watch.samples[c][watch.n_samples] = end.ms[c] - start.ms[c];
  watch.n_samples++;
}

static int
compare (const void *a, const void *b)
{
  return (*(const double *) a > *(const double *) b) - (*(const double *) a < *(const double *) b);
}

static void
print_cell (guint rank)
{
  if (watch.processor_time)
    printf (" %.0f / %.0f ms |", watch.samples[CLOCK_MAIN][rank], watch.samples[CLOCK_ALL][rank]);
  else
    printf (" %.0f ms |", watch.samples[CLOCK_WALL][rank]);
}

void
watch_print (const char *what, int target)
{
  g_assert_cmpuint (watch.n_samples, >, 0);
  for (Clock c = 0; c < N_CLOCKS; c++)
    qsort (watch.samples[c], watch.n_samples, sizeof (double), compare);

  printf ("| %s |", what);
  if (target > 0)
    printf (" %d ms", target);
  printf (" |");
  print_cell (watch.n_samples / 2);
  print_cell (watch.n_samples - 1);
  printf ("\n");
  watch.n_samples = 0;
}

void
watch_print_stall (const char *what)
{
  if (what != NULL)
    printf ("| Longest stall: %s | %d ms | | %.0f ms |\n", what, STALL_TARGET,
            watch.longest_turn.ms[watch.processor_time ? CLOCK_MAIN : CLOCK_WALL]);
  watch.longest_turn = (Times){ 0 };
  watch.turn_start = watch_now ();
}

double
watch_get_memory (gboolean peak)
{
  g_autofree char *status = NULL;

  g_assert_true (g_file_get_contents ("/proc/self/status", &status, NULL, NULL));
  return g_ascii_strtod (strstr (status, peak ? "VmHWM:" : "VmRSS:") + strlen ("VmRSS:"), NULL)
         / 1024;
}
