/* What a node holds, for the code that shows documents. Views use gf-node.h alone. */
#pragma once

#include "doc/gf-node.h"

typedef enum
{
  GF_NODE_SECTION,
  GF_NODE_GRID,
  GF_NODE_DETAILS,
  GF_NODE_TEXT,
  GF_NODE_NOTE,
  GF_NODE_VERDICT,
  GF_NODE_CODE,
  GF_NODE_FIELDS,
  GF_NODE_TILES,
  GF_NODE_TABLE,
  GF_NODE_FIGURE,
  GF_NODE_FINDINGS,
  GF_NODE_CONTROL,
  GF_NODE_BUTTON,
  GF_NODE_FORM,
  GF_NODE_ENTRY,
  GF_NODE_FIELD,
  GF_NODE_COLUMN,
  GF_NODE_ROW,
  GF_NODE_GROUP,
  GF_N_NODE_KINDS,
} GfNodeKind;

struct _GfNode
{
  GfNodeKind kind;
  GfTone tone;
  guint model;    /* A model's slot plus 1, or 0. */
  guint data_row; /* A row of the data counted from 1, or 0. */
  gboolean emphasised;
  gboolean indented;
  gboolean hidden;
  gboolean is_numbered; /* Of a document: its tables and figures are. */
  gboolean is_headless; /* Of a section on paper: its title only names the tables that have none. */

  char *key;
  char *text; /* The title, the label or the words themselves. */
  char *caption;
  char *explanation;
  char *formula;
  char *sentence;
  char *method;
  char *card;   /* What it is pinned by (view/report/gf-pins.h), or NULL. */
  char *action; /* Of a button, or of the fixes of findings. */
  char *value;  /* Of a control, or the target of a button. */

  GPtrArray *children; /* Never NULL. A table's columns and rows are among them. */
  GArray *cells;       /* GfCell, of a row or a field. */
  GPtrArray *findings;
  GfPlot *plot;
  GfOptions *plot_settings;
  const GfParam *param;
  GfParam own; /* What a control edits, if that is one column's value of the param. */
  gboolean slides;
  GArray *choices; /* GfChoice, ended by a NULL id; or NULL. */
};

static inline GfNode *
gf_node_get_child (const GfNode *self, guint index)
{
  return self->children->pdata[index];
}

/* gf_cell_none () past the last cell. */
const GfCell *gf_node_get_cell (const GfNode *self, guint index);

/* Whether it has anything for people. Controls and buttons count only if @interactive. */
gboolean gf_node_is_shown (const GfNode *self, gboolean interactive);

/* The letter of the model whose slot is @model - 1. */
static inline char
gf_model_letter (guint model)
{
  return (char) ('A' + (model - 1) % 26);
}

/* Its title or label, or the text that a row begins with; or NULL. */
const char *gf_node_get_name (const GfNode *self);

GfTone gf_severity_get_tone (GfSeverity severity);
