<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/goodfit/Goodfit/sidebar">
    <file>gf-curve-section.ui</file>
    <file>gf-model-text.ui</file>
    <file>gf-picker.ui</file>
    <file>gf-predictor-list.ui</file>
    <file>gf-sidebar.ui</file>
    <file>style.css</file>
  </gresource>
</gresources>
