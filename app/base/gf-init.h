#pragma once

/* Adopts the user's locale and prepares the libraries. Every program calls it first. */
void gf_init (void);
