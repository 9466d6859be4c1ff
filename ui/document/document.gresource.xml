<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/goodfit/Goodfit/document">
    <file>style.css</file>
    <file>gf-help-window.ui</file>
    <file>gf-report-dialog.ui</file>
  </gresource>
  <gresource prefix="/io/github/goodfit/Goodfit/icons/scalable/status">
    <file alias="gf-caution-symbolic.svg">icons/gf-caution-symbolic.svg</file>
    <file alias="gf-explain-symbolic.svg">icons/gf-explain-symbolic.svg</file>
    <file alias="gf-good-symbolic.svg">icons/gf-good-symbolic.svg</file>
    <file alias="gf-note-symbolic.svg">icons/gf-note-symbolic.svg</file>
    <file alias="gf-pin-symbolic.svg">icons/gf-pin-symbolic.svg</file>
    <file alias="gf-problem-symbolic.svg">icons/gf-problem-symbolic.svg</file>
  </gresource>
</gresources>
