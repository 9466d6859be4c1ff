<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/goodfit/Goodfit/predict">
    <file>gf-predict-dialog.ui</file>
  </gresource>
</gresources>
