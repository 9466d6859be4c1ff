<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/goodfit/Goodfit/import">
    <file>style.css</file>
    <file>gf-import-bar.ui</file>
    <file>gf-import-dialog.ui</file>
  </gresource>
</gresources>
