#include "import/cells/gf-unit.h"

#include <math.h>

#define LONGEST_NAME 16

/* The avoirdupois pound and the inch are those of 1959, and the year is the Julian one. */
static const GfUnit units[] = {
  { " ng ", 'm', 1e-9 },
  { " µg μg ug mcg ", 'm', 1e-6 },
  { " mg ", 'm', 1e-3 },
  { " g gr gram grams gramm gramos ", 'm', 1 },
  { " kg kgs kilo kilos kilogram kilograms ", 'm', 1e3 },
  { " t tonne tonnes ", 'm', 1e6 },
  { " oz ounce ounces ", 'm', 28.349523125 },
  { " lb lbs pound pounds ", 'm', 453.59237 },
  { " nm ", 'l', 1e-9 },
  { " µm μm um ", 'l', 1e-6 },
  { " mm ", 'l', 1e-3 },
  { " cm ", 'l', 1e-2 },
  { " m meter meters metre metres metros ", 'l', 1 },
  { " km ", 'l', 1e3 },
  { " in inch inches \" ", 'l', 0.0254 },
  { " ft foot feet ", 'l', 0.3048 },
  { " yd yard yards ", 'l', 0.9144 },
  { " mi mile miles ", 'l', 1609.344 },
  { " µl μl ul ", 'v', 1e-6 },
  { " ml cc ", 'v', 1e-3 },
  { " cl ", 'v', 1e-2 },
  { " dl ", 'v', 0.1 },
  { " l liter liters litre litres litros ", 'v', 1 },
  { " m² m2 sqm ", 'a', 1 },
  { " ha ", 'a', 1e4 },
  { " km² km2 ", 'a', 1e6 },
  { " nM ", 'c', 1e-9 },
  { " µM μM uM ", 'c', 1e-6 },
  { " mM ", 'c', 1e-3 },
  { " ms ", GF_QUANTITY_TIME, 1e-3 },
  { " s sec secs second seconds sek sekunde sekunden seg segundo segundos ", GF_QUANTITY_TIME, 1 },
  { " min mins minute minutes minuten minuto minutos ", GF_QUANTITY_TIME, 60 },
  { " h hr hrs hour hours std stunde stunden hora horas ", GF_QUANTITY_TIME, 3600 },
  { " d day days tag tage día días ", GF_QUANTITY_TIME, 86400 },
  { " wk wks week weeks woche wochen semana semanas ", GF_QUANTITY_TIME, 604800 },
  { " mo month months monat monate mes meses ", GF_QUANTITY_TIME, 2629800 },
  { " y yr yrs year years jahr jahre año años ", GF_QUANTITY_TIME, 31557600 },
  { " °c ºc ℃ ", 'k', 1 },
  { " °f ºf ℉ ", 'k', 5.0 / 9, -32 },
  { " km/h kph ", 's', 1 / 3.6 },
  { " m/s ", 's', 1 },
  { " mph ", 's', 0.44704 },
  { " pa ", 'p', 1 },
  { " hpa mbar ", 'p', 100 },
  { " kpa ", 'p', 1e3 },
  { " bar ", 'p', 1e5 },
  { " mmhg ", 'p', 133.322387415 },
  { " ppm ", 'r', 1e-6 },
  { " ppb ", 'r', 1e-9 },
  { " ° º ", 0, 1 },
};

static const GfUnit *
look_up (const char *word)
{
  for (gsize i = 0; i < G_N_ELEMENTS (units); i++)
    if (strstr (units[i].names, word) != NULL)
      return &units[i];
  return NULL;
}

const GfUnit *
gf_unit_find (const char *text, gsize length)
{
  char word[LONGEST_NAME + 3] = " ";
  const GfUnit *unit;

  if (length == 0 || length > LONGEST_NAME || memchr (text, ' ', length) != NULL)
    return NULL;
  length -= length > 1 && text[length - 1] == '.';
  memcpy (word + 1, text, length);
  word[length + 1] = ' ';

  /* A lone capital is seldom the unit that the small letter is; the litre is. */
  if ((unit = look_up (word)) != NULL || (length == 1 && *text != 'L'))
    return unit;
  for (gsize i = 1; i <= length; i++)
    word[i] = g_ascii_tolower (word[i]);
  return look_up (word);
}

double
gf_unit_round (double value)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  return g_ascii_strtod (g_ascii_formatd (text, sizeof text, "%.15g", value), NULL);
}

double
gf_unit_convert (double value, const GfUnit *from, const GfUnit *to)
{
  if (from == NULL || to == NULL || from->quantity == 0 || from->quantity != to->quantity)
    return NAN;
  return gf_unit_round ((value + from->offset) * from->factor / to->factor - to->offset);
}
