<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/goodfit/Goodfit/data">
    <file>gf-data-page.ui</file>
    <file>gf-editor.ui</file>
    <file>gf-rows-bar.ui</file>
    <file>gf-stack-dialog.ui</file>
    <file>style.css</file>
  </gresource>
</gresources>
