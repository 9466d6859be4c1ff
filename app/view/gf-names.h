/* Columns, levels, terms and amounts as people read them: by their labels, and with their units. */
#pragma once

#include "base/gf-format.h"
#include "model/fit/gf-coefficients.h"

/* Its label, or else its name, for a sentence. An axis takes gf_column_dup_title (). Lent. */
const char *gf_name_column (const GfColumn *column);

/* "Race: black". */
char *gf_name_dup_level (const GfColumn *column, const char *level);

/* For a sentence, which is lent, and with its unit for an axis. A variable that is more than a
 * column stays as it was written. */
const char *gf_name_variable (const GfFit *fit, const GfVariable *variable);
char *gf_name_dup_axis (const GfFit *fit, const GfVariable *variable);

/* "Sex × Class". */
char *gf_name_dup_term (const GfFit *fit, const GfTerm *term);

/* "Race: black × Age" for race[black]:age, if any of its columns has a label. */
char *gf_name_dup_coefficient (const GfFit *fit, GfPart part, const GfCoefficient *coefficient);

/* To four digits at most, with no zeros at the end. */
GfText gf_name_number (double value);

/* A value, rounded: "29.88 years", or a date. And an amount more or less: "10 years", "30 days". */
char *gf_name_dup_value (const GfColumn *column, double value);
char *gf_name_dup_amount (const GfColumn *column, double amount);

/* @number followed by the unit, if the column has one. @column may be NULL. */
char *gf_name_dup_with_unit (const GfColumn *column, const char *number);
