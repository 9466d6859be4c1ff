// Parsed once for the whole build. Each file still includes what it uses: the lint goes without.
#include <adwaita.h>
#include <math.h>
