<?xml version="1.0" encoding="UTF-8"?>
<schemalist gettext-domain="goodfit">
  <schema id="io.github.goodfit.Goodfit" path="/io/github/goodfit/Goodfit/">
    <key name="window-width" type="i">
      <default>1280</default>
      <summary>Width of the window</summary>
    </key>
    <key name="window-height" type="i">
      <default>800</default>
      <summary>Height of the window</summary>
    </key>
    <key name="window-maximized" type="b">
      <default>false</default>
      <summary>Whether the window is maximised</summary>
    </key>
    <key name="digits" type="i">
      <range min="2" max="10"/>
      <default>4</default>
      <summary>Significant digits in tables</summary>
    </key>
    <key name="level" type="d">
      <range min="0.5" max="0.999"/>
      <default>0.95</default>
      <summary>Confidence level of new analyses</summary>
    </key>
    <key name="encoding" type="s">
      <default>""</default>
      <summary>The encoding last chosen for a file that was not UTF-8</summary>
    </key>
    <key name="recent-files" type="aay">
      <default>[]</default>
      <summary>The files opened lately, newest first</summary>
    </key>
  </schema>
</schemalist>
