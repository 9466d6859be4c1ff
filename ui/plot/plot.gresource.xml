<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/goodfit/Goodfit/plot">
    <file>gf-plot-dialog.ui</file>
    <file>gf-plot-view.ui</file>
    <file>gf-plot-window.ui</file>
    <file>style.css</file>
  </gresource>
</gresources>
