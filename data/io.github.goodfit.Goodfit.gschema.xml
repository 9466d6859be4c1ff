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
    <key name="digits" type="s">
      <default>""</default>
      <summary>Significant digits in new analyses; empty for the default</summary>
    </key>
    <key name="level" type="s">
      <default>""</default>
      <summary>Confidence level in new analyses, such as 0.9; empty for the default</summary>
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
