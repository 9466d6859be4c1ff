/* Times what happens in the main loop, and prints the figures as rows of a Markdown table. */
#pragma once

#include <glib.h>

typedef enum
{
  CLOCK_WALL,
  CLOCK_MAIN, /* Processor time of the main thread. */
  CLOCK_ALL,  /* Processor time of all threads. */
  N_CLOCKS,
} Clock;

typedef struct
{
  double ms[N_CLOCKS];
} Times;

/* With @processor_time, rows show CLOCK_MAIN and CLOCK_ALL, which other programs hardly disturb. */
void watch_start (gboolean processor_time);

Times watch_now (void);

/* Adds the time since @start to the next row. */
void watch_add (Times start, Times end);

/* Prints the median and the largest of what has been added. @target is in milliseconds, or 0. */
void watch_print (const char *what, int target);

/* Prints the longest turn of the main loop since the last call, or with NULL forgets it. */
void watch_print_stall (const char *what);

/* In MB: the memory that the process holds, or has held at the most. */
double watch_get_memory (gboolean peak);
