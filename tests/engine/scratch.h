/* A folder for each test, which is removed when the program ends. */
#pragma once

#include <glib.h>

/* Starts the tests and the libraries, with the user's state folder among the scratch files. */
void init_with_scratch (int *argc, char ***argv);

/* A path in the running test's folder; with a NULL @name, the folder itself. */
char *dup_scratch_path (const char *name);

/* These return the path of the file that they make. */
char *write_scratch (const char *name, const char *contents);
char *copy_to_scratch (const char *data_name);
