<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/goodfit/Goodfit/window">
    <file>gf-result-page.ui</file>
    <file>gf-welcome.ui</file>
    <file>gf-window.ui</file>
    <file>preferences.ui</file>
    <file>shortcuts.ui</file>
    <file>style.css</file>
  </gresource>
</gresources>
