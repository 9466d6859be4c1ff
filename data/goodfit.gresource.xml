<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/goodfit/Goodfit">
    <file>examples/absence.csv</file>
    <file>examples/articles.csv</file>
    <file>examples/birthwt.csv</file>
    <file>examples/fuel.csv</file>
    <file>examples/lake.csv</file>
    <file>examples/menarche.csv</file>
    <file>examples/moths.csv</file>
    <file>examples/oats.csv</file>
    <file>examples/ozone.csv</file>
    <file>examples/peas.csv</file>
    <file>examples/prestige.csv</file>
    <file>examples/schools.csv</file>
    <file>examples/sleep.csv</file>
    <file>examples/veterans.csv</file>
    <file>examples/weights.csv</file>
    <file>examples/wine.csv</file>
  </gresource>
  <gresource prefix="/io/github/goodfit/Goodfit/icons/scalable">
    <file alias="apps/io.github.goodfit.Goodfit.svg">icons/io.github.goodfit.Goodfit.svg</file>
    <file alias="apps/io.github.goodfit.Goodfit-symbolic.svg">icons/io.github.goodfit.Goodfit-symbolic.svg</file>
    <file alias="actions/gf-compare-symbolic.svg">icons/gf-compare-symbolic.svg</file>
    <file alias="actions/gf-data-symbolic.svg">icons/gf-data-symbolic.svg</file>
    <file alias="actions/gf-effects-symbolic.svg">icons/gf-effects-symbolic.svg</file>
    <file alias="actions/gf-diagnostics-symbolic.svg">icons/gf-diagnostics-symbolic.svg</file>
  </gresource>
</gresources>
