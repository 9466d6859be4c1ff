#include "gf-test.h"
