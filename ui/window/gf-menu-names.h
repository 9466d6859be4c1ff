/* Gives every menu item its text as an accessible name. GTK 4.22 leaves them nameless, and GTK 4.8
 * has the underscore of a mnemonic read out. */
#pragma once

void gf_menu_names_install (void);
